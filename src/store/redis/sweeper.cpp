#include "store/redis/sweeper.h"

#include <algorithm>

#include "store/redis/encoding.h"
#include "store/store.h"
#include "text/lines.h"

namespace unsaid::store::redis {
namespace {

constexpr std::uint64_t fields_per_step = 10'000;

/// About the most that the script looks at in one call.
constexpr std::uint64_t fields_per_call = 4000;

}  // namespace

bool Sweeper::step(Time now) {
  ChannelScan& scan =
      scan_ && !(scan_->is_done() && tasks_.empty()) ? *scan_ : scan_.emplace(channels_.client());
  try {
    if (tasks_.empty()) plan(scan.next());
    carry_out(now);
  } catch (const StoreError&) {
    // A shard that is down must not keep the others from their turn.
    tasks_.clear();
    scan.skip_shard();
    throw;
  }
  return !tasks_.empty() || !scan.is_done();
}

void Sweeper::plan(const std::vector<std::string>& names) {
  const Retention& retention = channels_.retention();
  const auto take = [&](std::size_t i, std::span<const Reply> results) {
    const std::uint64_t fields = text::parse_unsigned(results[1].text).value_or(0);
    const ChannelRetention stored = decode_retention(results[0].text);
    Task task{names[i], results[0].text, encode(retention.after_sweep(names[i], stored)),
              retention.lifetime(names[i], stored), fields};
    schedule_.note(task.lifetime);
    if (fields > 0 && (task.lifetime || results[2].text == "y" || task.updated != task.stored)) {
      tasks_.push_back(std::move(task));
    }
  };
  channels_.run(steps::inspect,
                {names.size(), [&](std::size_t i) { return std::string_view(names[i]); },
                 [](std::size_t, Arguments& arguments) { arguments.emplace_back(); }, take});
}

void Sweeper::carry_out(Time now) {
  std::size_t count = 0;
  for (std::uint64_t fields = 0; count < tasks_.size() && fields < fields_per_step; ++count) {
    fields += std::min(tasks_[count].fields, fields_per_call);
  }
  const auto append = [&](std::size_t i, Arguments& arguments) {
    const Task& task = tasks_[i];
    arguments.insert(arguments.end(),
                     {task.cursor, task.lifetime ? encode(now - *task.lifetime) : "", task.stored,
                      task.updated});
  };
  const auto take = [&](std::size_t i, std::span<const Reply> results) {
    Task& task = tasks_[i];
    task.stored = task.updated;
    task.cursor = results[0].text;
    task.done = task.cursor == "0" && results[1].text != "y";
  };
  channels_.run(
      steps::tidy,
      {count, [&](std::size_t i) { return std::string_view(tasks_[i].channel); }, append, take});
  std::erase_if(tasks_, [](const Task& task) { return task.done; });
}

}  // namespace unsaid::store::redis
