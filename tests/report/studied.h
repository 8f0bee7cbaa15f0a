#pragma once

#include <functional>
#include <string>
#include <vector>

#include "replay/replay.h"
#include "report/findings.h"

namespace unsaid::report {

/// Reads logs as the command does. `also` sees each piece.
inline std::unique_ptr<Transcript> transcribe(
    const std::vector<std::string>& paths, const config::Settings& settings,
    const std::function<void(const replay::Piece&)>& also = {}) {
  const auto store = store::open_store("memory", settings.rules);
  auto transcript = std::make_unique<Transcript>(settings.rules, store->secret());
  const auto consume = [&](const replay::Piece& piece) {
    transcript->add(piece);
    if (also) also(piece);
  };
  replay::Replay(settings, *store).judge(paths, {.consume = consume});
  return transcript;
}

inline Findings studied(const std::vector<std::string>& paths,
                        const config::Settings& settings = {}) {
  return study(*transcribe(paths, settings), settings, settings);
}

}  // namespace unsaid::report
