#pragma once

#include <deque>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "plugin/errand.h"
#include "plugin/pending_writes.h"
#include "store/address.h"
#include "store/store.h"

namespace unsaid::plugin {

/// Carries out errands on a store, for as long as that takes. Any call can throw.
class Books {
 public:
  Books(std::string address, Rules rules);

  const Secret& secret() const { return store_->secret(); }

  /// For a file, this only reads, and adds to the pending writes. On failure, `errands` holds what
  /// is left to do. With none, it only finds out whether the store works.
  void carry_out(std::span<Errand> errands);

  /// Frees some expired data, and forgets channels that are gone. Returns whether to call again
  /// soon.
  bool tidy(Time now);

  PendingWrites& pending() { return pending_; }
  irc::Instant next_write() const;

  /// Writes some of the pending writes, if that is due.
  void write_pending();

  /// A copy waits for the writes that were pending before it.
  bool is_copying() const { return !copies_.empty() && !pending_.is_writing(); }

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
  void remember(std::span<Errand> errands);
  void answer(Errand& errand);
  void configure(const Configure& change);
  void check_store();
  void strike(Errand& errand);

  std::string address_;
  std::unique_ptr<store::Store> store_;
  bool is_file_ = store::kind_of_store(address_) == store::StoreKind::file;
  PendingWrites pending_;
  std::map<std::string, View> views_;
  std::deque<Copying> copies_;
};

}  // namespace unsaid::plugin
