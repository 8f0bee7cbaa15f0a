#include "http/moderator.h"

#include "http/judging.h"

namespace unsaid::http {
namespace {

constexpr std::size_t lines_per_sweep = 2000;
constexpr std::size_t most_suspended = 100'000;

}  // namespace

Moderator::Moderator(const config::Settings& settings, store::Store& store, Log log)
    : store_(store),
      channels_(settings),
      examiner_(settings.rules, store.secret()),
      watch_(store, std::move(log)) {
  store.set_retention({store::Writer::serve, settings.remember_by_channel()});
}

bool Moderator::carry_out(Agenda& agenda) {
  if (agenda.size() == 0 && !agenda.probe) return true;
  resume(agenda.checks);
  if (!watch_.attempt([&] { work_through(agenda); })) {
    suspend(agenda.checks);
    return false;
  }
  for (const Check& check : agenda.checks) count(check);
  return true;
}

void Moderator::work_through(Agenda& agenda) {
  if (agenda.probe) watch_.probe();
  // A store that is full takes no more lines until some have been freed.
  if (!watch_.was_up() && !agenda.checks.empty()) sweep(agenda.checks.front());
  for (const Check& each : agenda.forgettings) {
    agenda.forgotten.push_back(each.channel->history(store_).forget(each.line));
  }
  for (const Check& each : agenda.pardons) {
    moderation::Standing before;
    store_.update_standing(each.channel->key, each.author, [&](moderation::Standing& standing) {
      before = standing;
      moderation::pardon(standing, each.line.time);
    });
    agenda.pardoned.push_back(before.has_record());
  }
  peek(store_, agenda.peeks);
  judge(store_, agenda.checks);
  // Each channel's turn comes as often as it grows.
  for (const Check& check : agenda.checks) {
    if (check.channel->policy().remember && ++unswept_ >= lines_per_sweep) sweep(check);
  }
}

void Moderator::sweep(const Check& latest) {
  Channel& channel = *latest.channel;
  if (!channel.policy().remember) return;
  unswept_ = 0;
  channel.half_swept = !channel.history(store_).sweep(latest.line.time);
}

void Moderator::resume(std::span<Check> checks) {
  if (suspended_.empty()) return;
  for (Check& check : checks) {
    if (!check.ticket) continue;
    if (const auto entry = suspended_.extract(*check.ticket)) check.if_repeat = entry.mapped();
  }
}

void Moderator::suspend(std::span<const Check> checks) {
  if (suspended_.size() > most_suspended) suspended_.clear();
  for (const Check& check : checks) {
    if (check.ticket && check.if_repeat) suspended_.emplace(*check.ticket, *check.if_repeat);
  }
}

void Moderator::count(const Check& check) {
  if (check.is_retry) {
    ++retries_;
    return;
  }
  ++verdicts_[check.answer.reason];
  if (check.answer.sanction != moderation::Sanction::Kind::none) ++strikes_;
}

std::vector<Metric> Moderator::metrics() const {
  using Kind = Metric::Kind;
  const auto one = [](auto value) { return std::vector<Sample>{{static_cast<double>(value)}}; };
  // Prometheus misses the first rise of a counter that was not there before.
  std::vector<Sample> verdicts;
  const auto add_verdict = [&](const Answer& answer) {
    const auto found = verdicts_.find(answer.reason);
    verdicts.push_back({found == verdicts_.end() ? 0 : static_cast<double>(found->second),
                        {{"verdict", std::string(answer.verdict_name())},
                         {"reason", std::string(answer.reason_name())}}});
  };
  for (const std::string_view name : moderation::reason_names.names) {
    add_verdict({moderation::reason_names.find(name)});
  }
  add_verdict({});
  return {{"unsaid_lines_total", Kind::counter, "Lines checked, apart from retries.", verdicts},
          {"unsaid_retries_total", Kind::counter, "Checks given an earlier answer.", one(retries_)},
          {"unsaid_strikes_total", Kind::counter, "Lines that earned a strike.", one(strikes_)},
          {"unsaid_store_up", Kind::gauge, "Whether the store worked when it was last needed.",
           one(watch_.was_up())},
          {"unsaid_store_failures_total", Kind::counter, "Commits that failed.",
           one(watch_.failures())}};
}

}  // namespace unsaid::http
