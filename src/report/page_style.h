#pragma once

#include <string_view>

namespace unsaid::report {

inline constexpr std::string_view page_style = R"css(
:root {
  color-scheme: light dark;
  --paper: #fff; --panel: #f5f4f1; --ink: #1d1c1a; --soft: #65625c; --rule: #e2e0da;
  --accent: #c2481d; --tag: #dde9f6; --tag-ink: #174a7c;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: #17181a; --panel: #222427; --ink: #eceae6; --soft: #a5a39e; --rule: #35373b;
    --accent: #f0875a; --tag: #1f3650; --tag-ink: #b5d5f7;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 60rem; margin: 0 auto; padding: 2rem 1.25rem;
  background: var(--paper); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif;
}
h1 { margin: .3rem 0 1.25rem; font-size: 1.55rem; line-height: 1.25; text-wrap: balance; }
h2 { margin: 2.25rem 0 .25rem; font-size: 1.2rem; }
h3 { margin: 0; font-size: 1rem; }
p { margin: .4rem 0 .9rem; }
a { color: var(--accent); }
bdi { overflow-wrap: anywhere; }
code, pre { font: .9em/1.5 ui-monospace, monospace; }
code { white-space: nowrap; }
pre {
  margin: 0; padding: .75rem; border: 1px solid var(--rule); border-radius: 6px;
  background: var(--paper); overflow-x: auto; user-select: all;
}
header p, section > p, footer, small { color: var(--soft); }
header p { margin: 0; }
footer { margin-top: 2.5rem; border-top: 1px solid var(--rule); font-size: .85rem; }
.note { padding: .4rem .9rem; border-left: 3px solid var(--accent); background: var(--panel); }
.cards, .pair { display: grid; gap: .75rem; margin-bottom: 1rem; }
.cards { grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)); gap: 1.25rem; }
.card {
  padding: .9rem 1rem; border-radius: 8px; background: var(--panel); font-size: .9rem;
  overflow: hidden;
}
.card > b { display: block; color: var(--accent); font-size: 1.9rem; line-height: 1.25; }
.card > b bdi { font-size: 1.5rem; line-height: 1; }
.badge {
  padding: .1em .55em; border-radius: 1em; background: var(--tag); color: var(--tag-ink);
  font-size: .75rem; white-space: nowrap;
}
figure { margin: 0 0 .75rem; padding-left: 3.2rem; color: var(--soft); font-size: .8rem; }
figcaption { text-align: center; }
.y-title { margin-left: -3.2rem; }
svg { display: block; overflow: visible; }
svg rect { fill: var(--accent); }
svg .faint { opacity: .35; }
svg line { stroke: var(--rule); }
svg .tick { stroke: var(--soft); }
svg text { fill: var(--soft); font-size: 12px; text-anchor: middle; }
svg .y { text-anchor: end; }
svg .figure {
  fill: var(--ink); font-weight: 600; paint-order: stroke; stroke: var(--paper); stroke-width: 4px;
}
.table { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; }
th, td { padding: .4rem 0 .4rem 1.5rem; border-bottom: 1px solid var(--rule); text-align: right; }
th { color: var(--soft); font-size: .8rem; font-weight: 500; vertical-align: bottom; }
td { font-variant-numeric: tabular-nums; white-space: nowrap; overflow: hidden; }
th:first-child, td:first-child {
  width: 100%; min-width: 6rem; padding-left: 0; text-align: left; white-space: normal;
}
.share { display: inline-block; min-width: 3.2em; }
.meter { display: inline-block; width: 7rem; margin-left: .6rem; background: var(--rule); }
.meter span { display: block; height: .55rem; background: var(--accent); }
@media (max-width: 40rem) {
  table { font-size: .8rem; }
  th, td { padding-left: .6rem; }
  th, svg text { font-size: 11px; }
  .meter { display: block; width: 100%; margin: 0; }
  .meter span { height: 3px; }
  svg .spare, tr:has(> :nth-child(6)) > :nth-child(3) { display: none; }
}
)css";

}  // namespace unsaid::report
