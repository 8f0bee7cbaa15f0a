#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "store/ledger.h"

namespace unsaid::store {
namespace {

class MemoryLedger final : public Ledger {
 public:
  std::vector<std::string> overrides(std::string_view channel, Override kind) override {
    const std::set<std::string>& values = overrides_[{std::string(channel), kind}];
    return {values.begin(), values.end()};
  }

  bool set_override(std::string_view channel, Override kind, std::string_view value,
                    bool present) override {
    std::set<std::string>& values = overrides_[{std::string(channel), kind}];
    return present ? values.emplace(value).second : values.erase(std::string(value)) > 0;
  }

  void append(const Action& action) override {
    if (newest_first_.size() == action_limit) newest_first_.pop_back();
    newest_first_.push_front(action);
  }

  std::vector<Action> actions(std::string_view channel, std::size_t most) override {
    std::vector<Action> found;
    for (const Action& action : newest_first_) {
      if (found.size() == most) break;
      if (channel.empty() || action.channel == channel) found.push_back(action);
    }
    std::ranges::reverse(found);
    return found;
  }

  std::vector<Dossier> dossiers(std::string_view channel) override {
    std::vector<Dossier> found;
    for (const auto& [person, dossier] : dossiers_[std::string(channel)]) found.push_back(dossier);
    return found;
  }

  void put_dossier(std::string_view channel, const Dossier& dossier) override {
    dossiers_[std::string(channel)][dossier.person] = dossier;
  }

 private:
  std::map<std::string, std::map<std::string, Dossier>> dossiers_;
  std::map<std::pair<std::string, Override>, std::set<std::string>> overrides_;
  std::deque<Action> newest_first_;
};

}  // namespace

std::unique_ptr<Ledger> make_memory_ledger() {
  return std::make_unique<MemoryLedger>();
}

}  // namespace unsaid::store
