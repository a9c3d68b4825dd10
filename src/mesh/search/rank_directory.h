#pragma once

#include <span>
#include <vector>

#include "base/exchange.h"
#include "mesh/search/box_tree.h"

namespace lobatto {

/// Finds the ranks that are near a point, without any rank storing an entry for every other. The P ranks form a grid
/// with rows of about sqrt(P). Each stores the bounding boxes of the ranks in its own row, and of every other row as a
/// whole.
class RankDirectory {
 public:
  /// `cells` are this rank's. Collective.
  RankDirectory(const Communicator& communicator, const BoxTree& cells);

  /// For each rank, the indices in `points` of those that its boxes hold, ascending. Collective.
  Mail<std::size_t> ranks_near(std::span<const Point> points) const;
  /// The same for the boxes that its boxes meet.
  Mail<std::size_t> ranks_near(std::span<const BoundingBox> boxes) const;

 private:
  /// Boxes that other ranks have sent.
  struct Listing {
    BoxTree tree;
    std::vector<int> senders;  ///< [box]

    Mail<std::size_t> by_sender(std::span<const Point> points) const;
    Mail<std::size_t> by_sender(std::span<const BoundingBox> boxes) const;
  };

  template <class Item>
  Mail<std::size_t> ranks_near_items(std::span<const Item> items) const;

  Listing exchange_boxes(const std::vector<int>& ranks, const BoxTree& tree) const;

  Communicator communicator_;
  Listing own_row_;
  Listing rows_;
};

/// The points, or other items, at these indices.
template <class Item>
Mail<Item> points_by_rank(std::span<const Item> points, const Mail<std::size_t>& indices) {
  Mail<Item> mail;
  for (const auto& [rank, list] : indices) {
    std::vector<Item>& message = mail[rank];
    message.reserve(list.size());
    for (const std::size_t point : list) message.push_back(points[point]);
  }
  return mail;
}

}  // namespace lobatto
