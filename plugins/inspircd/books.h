#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plugin/errand.h"
#include "plugin/held_lines.h"
#include "store/address.h"
#include "store/store.h"

namespace unsaid::plugin {

/// Carries out errands on a store, for as long as that takes. Any call can throw.
class Books {
 public:
  Books(std::string address, Rules rules);

  const Secret& secret() const { return store_->secret(); }

  /// Makes them one commit, which answers do not wait for. If it throws, the errands have become
  /// what is left to do. With none, it only finds out whether the store works.
  void carry_out(std::span<Errand> errands);

  /// Syncs a file, frees some of one channel's expired lines, and forgets channels that are gone.
  void tidy(Time now);

  HeldLines& held() { return held_; }
  irc::Instant next_write() const;

  /// Writes some of the held lines, if that is due.
  void write_held();

  /// A copy waits for the lines that were held before it.
  bool is_copying() const { return !copies_.empty() && !held_.is_writing(); }

  /// Takes the next small step of a copy. It does not throw.
  void copy_some();

 private:
  struct View {
    std::weak_ptr<const Terms> terms;
    std::unique_ptr<store::ChannelHistory> history;
  };
  struct Copying {
    std::string channel;
    Copy copy;
    std::unique_ptr<store::SnapshotReader> reader;
  };

  store::ChannelHistory& history(const std::shared_ptr<const Terms>& channel);
  void remember(std::span<const Errand> errands);
  void answer(Errand& errand);
  Verdict record(const Errand& errand);
  void strike(Errand& errand);

  std::string address_;
  std::unique_ptr<store::Store> store_;
  bool is_file_ = store::kind_of_store(address_) == store::StoreKind::file;
  HeldLines held_;
  std::map<std::string, View> views_;
  std::string last_swept_;
  std::deque<Copying> copies_;
};

}  // namespace unsaid::plugin
