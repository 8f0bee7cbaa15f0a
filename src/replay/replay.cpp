#include "replay/replay.h"

#include <deque>
#include <utility>

#include <fmt/core.h>

#include "io/output.h"
#include "io/pipeline.h"
#include "logs/parser.h"
#include "logs/path_channel.h"
#include "r9k/scan.h"
#include "replay/log_file.h"
#include "replay/log_order.h"
#include "store/bulk_loader.h"
#include "text/input_error.h"
#include "text/printable.h"

namespace unsaid::replay {
namespace {

using Kind = logs::Entry::Kind;

Time wall_clock() {
  return std::chrono::floor<Seconds>(std::chrono::system_clock::now());
}

void parse(Piece& piece, logs::Parser& parser) {
  piece.raw_size = piece.lines.text.size();
  if (!piece.lines.text.view().ends_with('\n')) piece.lines.text.push_back('\n');
  r9k::scanner().split_lines(piece.lines);

  r9k::Messages& texts = piece.batch.start();
  piece.entries.resize(piece.lines.size());
  for (std::size_t i = 0; i < piece.lines.size(); ++i) {
    // Built in place: copying fields that were only just written stalls the processor.
    const logs::Entry& entry = *new (&piece.entries[i]) logs::Entry(parser.parse(piece.lines[i]));
    if (entry.kind == Kind::message)
      texts.spans.push_back(texts.store(entry.text, piece.lines.text));
  }
  piece.batch.fold();
}

}  // namespace

Replay::Replay(const config::Settings& settings, store::Store& store)
    : settings_(settings),
      store_(store),
      threads_(settings.threads.value_or(io::default_threads())),
      fingerprinter_(store.secret()),
      channels_(settings) {}

std::vector<std::string> Replay::channels_with_lines() {
  std::vector<std::string> names;
  for (const auto& [name, channel] : channels_.all()) {
    if (channel.history) names.push_back(name);
  }
  return names;
}

void Replay::judge(std::span<const std::string> arguments, const Observer& observer) {
  read_logs(
      arguments,
      [this](Piece& piece) {
        record(piece);
        if (piece.format == logs::Format::jsonl) match_edits(piece);
        assess(piece);
      },
      observer);
  sweep();
}

void Replay::learn(std::span<const std::string> arguments) {
  store::BulkLoader loader(store_, [this](double share) {
    progress_.show([share] { return fmt::format("storing, {:.0f}%", 100 * share); });
  });
  const Step gather = [&](Piece& piece) {
    for (std::size_t i = 0; i < piece.messages.size(); ++i) {
      const Message& message = piece.messages[i];
      if (!message.has_text) continue;
      if (!settings_.channel && piece.entries[message.line].channel.empty()) {
        throw text::InputError(piece.file, piece.first_line + message.line,
                               "this line names no channel, so give --channel NAME");
      }
      loader.add(history_for(message, piece.fingerprints[i]), piece.fingerprints[i]);
    }
  };
  try {
    read_logs(arguments, gather, {});
  } catch (const text::InputError&) {
    loader.flush();  // What came before the bad input is good.
    throw;
  }
  loader.flush();
  sweep();
}

void Replay::read_logs(std::span<const std::string> arguments, const Step& record,
                       const Observer& observer) {
  const io::InputFiles inputs = list_logs(arguments, settings_);
  total_size_ = inputs.total_size;
  const std::vector<std::string_view> channels = logs::channels_in_paths(inputs.paths);
  for (std::size_t i = 0; i < inputs.paths.size(); ++i) {
    set_file_channel(channels[i]);
    read_log(inputs.paths[i], record, observer);
  }
  if (totals_.unknown > 0) {
    warn(
        fmt::format("{} not understood and not judged, the first at {}. If the format is wrong, "
                    "give --format",
                    text::counted(totals_.unknown, "line"), first_unknown_));
  }
}

void Replay::read_log(const std::string& path, const Step& record, const Observer& observer) {
  LogFile file(path, settings_, store_.is_durable(),
               [this](const std::string& doubt) { warn(doubt); });
  clock_.start_file(path);
  lines_in_file_ = 0;
  file_has_times_ = false;

  std::deque<Piece> pieces;
  std::vector<std::optional<logs::Parser>> parsers(threads_);
  while (pieces.size() < threads_) pieces.emplace_back(settings_.rules);
  const auto read = [&](std::size_t i) {
    Piece& piece = pieces[i];
    if (!file.next(piece.lines.text)) return false;
    piece.worker = i;
    piece.file = file.source().name();
    piece.format = file.format();
    piece.position = file.source().position();
    return true;
  };
  const auto parse_piece = [&](std::size_t i) {
    parse(pieces[i], parsers[i].emplace(pieces[i].format, settings_.jsonl));
  };
  const auto prepare = [&](std::size_t i) {
    if (observer.prepare) observer.prepare(pieces[i]);
  };
  const auto consume = [&](std::size_t i) {
    if (observer.consume) observer.consume(pieces[i]);
    show_progress(pieces[i]);
  };

  using Order = io::Pipeline::Order;
  const io::Pipeline pipeline{
      .read = read,
      .interrupt = [&] { file.source().interrupt(); },
      .stages = {{Order::any, parse_piece},
                 {Order::input, [&](std::size_t i) { follow(pieces[i]); }},
                 {Order::any, [&](std::size_t i) { fingerprint(pieces[i]); }},
                 {Order::input, [&](std::size_t i) { record(pieces[i]); }},
                 {Order::any, prepare},
                 {Order::input, consume}}};
  try {
    pipeline.run(threads_);
  } catch (const io::LineTooLong& error) {
    throw text::InputError(file.source().name(), lines_in_file_ + 1, error.what());
  } catch (const io::DamagedInput& error) {
    throw text::InputError(file.source().name(), lines_in_file_ + 1, error.cause());
  }
  totals_.bytes += file.source().position();
}

void Replay::set_file_channel(std::string_view name) {
  file_channel_ = *file_channels_.emplace(name).first;
}

/// Follows the clock and the people through a piece, finding each message's nicknames on the way.
void Replay::follow(Piece& piece) {
  piece.first_line = lines_in_file_ + 1;
  piece.messages.clear();
  const Time now = wall_clock();
  // In other formats, an empty text is a line that somebody sent.
  const bool shows_textless = piece.format == logs::Format::jsonl;

  // Messages are searched in runs that share their nicknames, which suits vector code better.
  std::size_t searched = 0;
  const std::function<void()> end_run = [&] {
    const std::size_t first = std::exchange(searched, piece.messages.size());
    if (first == searched) return;
    piece.batch.find_nicknames(first, searched, piece.messages[first].channel->nicknames);
  };

  for (std::uint32_t i = 0; i < piece.entries.size(); ++i) {
    logs::Entry& entry = piece.entries[i];
    ++lines_in_file_;
    clock_.advance(entry.stamp);
    file_has_times_ = file_has_times_ || entry.stamp.time_of_day;
    if (entry.kind == Kind::unknown && totals_.unknown++ == 0) {
      first_unknown_ = fmt::format("{}: line {} (read as {})", piece.file, lines_in_file_,
                                   logs::format_names[piece.format]);
    }

    if (entry.channel.empty()) {
      entry.channel = file_channel_;
    } else if (entry.kind == Kind::other) {
      set_file_channel(entry.channel);
    }
    Channel& channel = channels_.find(entry.channel, piece.file, lines_in_file_);
    if (channel.roster) channel.roster->observe(entry, end_run);
    if (entry.kind != Kind::message) continue;
    if (searched < piece.messages.size() && piece.messages[searched].channel != &channel) end_run();
    // The irc format writes actions without a stamp, between lines that have one.
    const bool has_time =
        entry.stamp.time_of_day || (file_has_times_ && piece.format == logs::Format::irc);
    piece.messages.push_back({.line = i,
                              .channel = &channel,
                              .time = clock_.now().value_or(now),
                              .timed = clock_.now().has_value(),
                              .dated = clock_.is_dated(),
                              .signed_and_timed = !entry.nick.empty() && has_time,
                              .has_text = !shows_textless || !entry.text.empty(),
                              .restates = false});
  }
  end_run();
  totals_.lines += piece.entries.size();
  totals_.messages += piece.messages.size();
  totals_.formats.insert(piece.format);
}

void Replay::fingerprint(Piece& piece) const {
  using Forms = r9k::Batch::Forms;
  const bool durable = store_.is_durable();
  const bool one_form = settings_.rules == Rules::strict && settings_.nicks && !durable;
  piece.fingerprints =
      piece.batch.finish(fingerprinter_, one_form ? Forms::without_nicknames : Forms::both);

  // A durable store is shared with live moderators, so its times must be real ones.
  const Time now = wall_clock();
  for (std::size_t i = 0; i < piece.messages.size(); ++i) {
    const Message& message = piece.messages[i];
    const bool real = message.dated && message.time <= now;
    piece.fingerprints[i].time = durable && !real ? now : message.time;
  }
}

store::ChannelHistory& Replay::history_for(const Message& message, const Line& line) {
  Channel& channel = *message.channel;
  if (!channel.history) {
    channel.history = store_.history(channel.name, channel.screen.policy().remember);
  }
  channel.latest = std::max(channel.latest, line.time);
  latest_ = std::max(latest_, line.time);
  return *channel.history;
}

void Replay::record(Piece& piece) {
  // Other writers wait for a commit, and in a large file each of its lines costs a page.
  constexpr std::size_t messages_per_commit = 4096;
  const std::size_t count = piece.messages.size();
  const std::size_t most = store_.is_durable() ? messages_per_commit : count;
  piece.repeats.resize(count);
  for (std::size_t begin = 0; begin < count; begin += most) {
    store_.transact([&] { record_part(piece, begin, std::min(begin + most, count)); });
  }
  // Only a live stream is sure to be in order of time across its channels.
  if (!total_size_ && latest_ > wall_clock() - std::chrono::days(1)) sweep_store();
}

void Replay::record_part(Piece& piece, std::size_t begin, std::size_t end) {
  // A log that is followed never ends, so expired lines are also swept along the way.
  constexpr std::size_t messages_per_sweep = 2000;
  for (std::size_t first = begin, last = begin; first < end; first = last) {
    if (!piece.messages[first].has_text) {
      piece.repeats[last++] = Verdict::keep;
      continue;
    }
    Channel& channel = *piece.messages[first].channel;
    while (last < end && piece.messages[last].channel == &channel &&
           piece.messages[last].has_text) {
      ++last;
    }
    store::ChannelHistory& history =
        history_for(piece.messages[last - 1], piece.fingerprints[last - 1]);
    history.record(piece.fingerprints.subspan(first, last - first),
                   std::span(piece.repeats).subspan(first, last - first));
    channel.unswept += last - first;
    if (channel.unswept < messages_per_sweep) continue;
    channel.unswept = 0;
    history.sweep(piece.fingerprints[last - 1].time);
  }
}

/// Gives an edit that only restates its message the verdict that the history gave that text then.
void Replay::match_edits(Piece& piece) {
  std::vector<std::pair<std::size_t, std::uint64_t>> keys;
  for (std::size_t i = 0; i < piece.messages.size(); ++i) {
    const Message& message = piece.messages[i];
    const logs::Entry& entry = piece.entries[message.line];
    if (entry.id.empty() || !message.has_text) continue;
    keys.emplace_back(i, edits_.key_of(message.channel->name, entry.nick, entry.id));
    edits_.prefetch(keys.back().second, piece.fingerprints[i]);
  }
  for (const auto& [i, key] : keys) {
    const std::optional<Verdict> earlier =
        edits_.note(key, piece.fingerprints[i], piece.repeats[i]);
    piece.messages[i].restates = earlier.has_value();
    piece.repeats[i] = earlier.value_or(piece.repeats[i]);
  }
}

void Replay::assess(Piece& piece) {
  piece.reasons.resize(piece.messages.size());
  for (std::size_t i = 0; i < piece.messages.size(); ++i) {
    const Message& message = piece.messages[i];
    moderation::Screen& screen = message.channel->screen;
    piece.reasons[i] = moderation::Reason::unsaid;
    if (!screen.must_assess(piece.repeats[i])) continue;

    if (!message.signed_and_timed) explain_no_floods(piece, message);
    const std::string_view author = piece.entries[message.line].nick;
    moderation::Utterance utterance{author, is_exempt_author(screen, author), piece.fingerprints[i],
                                    piece.repeats[i], message.is_countable()};
    utterance.line.time = message.time;
    piece.reasons[i] = screen.assess(utterance, screen.wording(piece.batch, i));
    if (verdict_of(piece.reasons[i]) == Verdict::block) ++totals_.blocked;
  }
}

void Replay::explain_no_floods(const Piece& piece, const Message& message) {
  if (message.channel->screen.policy().strike_on != moderation::Offence::flood) return;
  if (std::exchange(explained_no_floods_, true)) return;
  warn(fmt::format("{}: line {} has no {}, so no such line counts as part of a flood", piece.file,
                   piece.first_line + message.line,
                   piece.entries[message.line].nick.empty() ? "author" : "time of day"));
}

void Replay::show_progress(const Piece& piece) {
  lines_shown_ += piece.lines.size();
  progress_.show([&] {
    std::string status = text::counted(lines_shown_, "line");
    if (total_size_.value_or(0) > 0) {
      const std::uint64_t percent =
          100 * (totals_.bytes + piece.position) / total_size_.value_or(1);
      status += fmt::format(", {}%", std::min<std::uint64_t>(percent, 100));
    }
    return status;
  });
}

/// Frees some expired lines of any channel, and returns whether there are more to look at.
bool Replay::sweep_store() {
  try {
    return store_.sweep(latest_);
  } catch (const store::StoreGone&) {
    throw;
  } catch (const store::StoreError& error) {
    // The trouble may be in a channel or a shard that this run does not need.
    if (!std::exchange(warned_of_sweep_, true)) {
      warn(fmt::format("cannot free expired lines for now: {}", error.what()));
    }
    return false;
  }
}

void Replay::sweep() {
  if (store_.is_durable() && latest_ != Time::min()) {
    while (sweep_store()) {
    }
  }
  for (auto& [name, channel] : channels_.all()) {
    if (!channel.history) continue;
    // The first round only finishes the one that was under way.
    for (int round = 0; round < 2; ++round) {
      while (!channel.history->sweep(channel.latest)) {
      }
    }
  }
  progress_.erase();
}

void Replay::warn(const std::string& warning) {
  progress_.erase();
  io::tell_user("warning: " + warning);
}

}  // namespace unsaid::replay
