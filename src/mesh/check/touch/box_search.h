#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "base/threads.h"
#include "mesh/geometry/vectors.h"
#include "mesh/search/rank_directory.h"

namespace lobatto::touch {

inline BoundingBox widened(const BoundingBox& box, double margin) {
  return {plus_scaled(box.lower, -margin, {1, 1, 1}), plus_scaled(box.upper, margin, {1, 1, 1})};
}

/// Brings any rank's probes to the targets whose boxes they meet. A probe is a plain value with a method box().
class BoxSearch {
 public:
  /// `targets` are this rank's. Collective.
  BoxSearch(const Communicator& communicator, std::span<const BoundingBox> targets)
      : communicator_(communicator), tree_(targets) {
    if (communicator.size() > 1) ranks_.emplace(communicator, tree_);
  }

  /// Calls visitor(target, probes, mail) on the target's rank, so that each probe comes once to each target that it
  /// meets. Threads call copies of the visitor. Returns the mail that came to this rank, in no useful order.
  /// Collective.
  template <class Found, class Probe, class Visitor>
  std::vector<Found> find(std::span<const Probe> probes, const Visitor& visitor) const {
    std::vector<Probe> arrived;
    if (ranks_) probes = arrived = deliver(communicator_, points_by_rank(probes, ranks_->ranks_near(boxes_of(probes))));
    constexpr std::int64_t grain = 1024;
    std::vector<Mail<Found>> found(range_count(std::ssize(probes), grain));
    communicator_.together([&] {
      for_each_range(std::ssize(probes), grain, [&](std::int64_t begin, std::int64_t end) {
        Visitor own = visitor;
        std::vector<const Probe*> near;
        tree_.visit(boxes_of(probes.subspan(begin, end - begin)), [&](int target, std::span<const int> indices) {
          near.clear();
          for (const int index : indices) near.push_back(&probes[begin + index]);
          own(target, std::span<const Probe* const>(near), found[begin / grain]);
        });
      });
    });
    Mail<Found> all;
    for (const Mail<Found>& mail : found)
      for (const auto& [rank, list] : mail) all[rank].insert(all[rank].end(), list.begin(), list.end());
    return deliver(communicator_, std::move(all));
  }

 private:
  template <class Probe>
  static std::vector<BoundingBox> boxes_of(std::span<const Probe> probes) {
    std::vector<BoundingBox> boxes(probes.size());
    std::transform(probes.begin(), probes.end(), boxes.begin(), [](const Probe& probe) { return probe.box(); });
    return boxes;
  }

  Communicator communicator_;
  BoxTree tree_;
  std::optional<RankDirectory> ranks_;  ///< if there are several
};

}  // namespace lobatto::touch
