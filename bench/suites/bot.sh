# shellcheck shell=bash
# The bot on SQLite, against InspIRCd on loopback. docs/performance.md explains the figures.
set -euo pipefail
# shellcheck source=../../scripts/lib/irc.sh
source ../../scripts/lib/irc.sh

rm -rf bot && mkdir bot
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait' EXIT

# The raiders' mutes are set, but an exception lets them talk on, so that every line is delivered.
cat >bot/extra.conf <<'EOT'
<module name="autoop"><module name="deaf"><module name="permchannels">
<maxlist chan="*" limit="1000">
<permchannels channel="#latency" modes="+ww o:guard!*@* o:op*!*@*">
<permchannels channel="#hearing" modes="+wwe o:guard!*@* o:op*!*@* m:*!*@*">
<permchannels channel="#deaf" modes="+wwe o:guard!*@* o:op*!*@* m:*!*@*">
EOT
port=$(free_port 16667)
../../tests/servers/start.sh inspircd bot "$port" >/dev/null &
started+=($!)
await grep 'is now running' bot/server.log

# This server sets no pace, so neither does the bot.
printf 'first_mute = "1h"\n[bot]\nburst = 100000\ncommands_per_second = 100000\n' >bot/bot.toml
unsaid bot "irc://127.0.0.1:$port/#latency,#hearing,#deaf" --nick guard --store bot/guard.db \
  --config bot/bot.toml 2>bot/bot.log &
bot=$!
started+=("$bot")
await bot_is_ready unsaid bot/guard.db

memory() { mawk '/VmRSS/ { printf "%.0f MB", $2 * 1024 / 1e6 }' "/proc/$bot/status"; }
has_lines() { (($(wc -l <"$1") >= $2)); }

printf '\n## Bot: from a repeat to its mute\n\n'
irc_load "$port" latency

printf '\n## Bot: a raid of 200 clients and 100,000 lines\n\n'
printf '| Raiders | Server has delivered | Bot has judged | Ratio | Memory before | After |\n'
printf '| --- | ---: | ---: | ---: | ---: | ---: |\n'
raid() {
  local before
  before=$(memory)
  irc_load "$port" "$1" "bot/$1.expected"
  printf ' %s | %s |\n' "$before" "$(memory)"
}

unsaid console --store bot/guard.db -c watch >bot/watched 2>bot/watch.log &
watcher=$!
started+=("$watcher")
await grep Watching bot/watch.log
raid hearing
await has_lines bot/watched 100000
kill "$watcher"
mawk '{ print $3 }' bot/watched | cmp - bot/hearing.expected

raid deaf
unsaid console --store bot/guard.db --json -c 'status #deaf' |
  grep -q "\"lines\":100000,\"blocked\":$(grep -c block bot/deaf.expected)}"
