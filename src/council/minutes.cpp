#include "council/minutes.h"

#include <algorithm>
#include <iterator>

namespace unsaid::council {

void Minutes::add(const Charter& charter, const Motion& motion, const Tally& tally) {
  const bool carried = tally.hats.count() >= charter.quorum();
  ++count_;
  std::deque<Vote>& votes = carried ? carried_ : failed_;
  if (votes.size() == limit) votes.pop_front();
  votes.push_back({motion.subject, motion.time(), tally.hats, carried});

  for (const Id member : charter.members()) {
    Dissent& dissent = dissent_[member];
    if (tally.cheated[member]) ++dissent.cheated;
    if (tally.hats[member] == carried) continue;
    if (!carried) {
      ++dissent.harsh;
    } else {
      ++(tally.heard[member] ? dissent.lenient : dissent.absent);
    }
  }
}

std::vector<Minutes::Vote> Minutes::votes_on(const Subject& subject, std::size_t most) const {
  std::vector<Vote> found;
  for (const std::deque<Vote>* const votes : {&carried_, &failed_}) {
    std::ranges::copy_if(*votes, std::back_inserter(found),
                         [&](const Vote& vote) { return vote.subject == subject; });
  }
  std::ranges::sort(found, {}, &Vote::time);
  found.erase(found.begin(),
              found.end() - static_cast<std::ptrdiff_t>(std::min(most, found.size())));
  return found;
}

}  // namespace unsaid::council
