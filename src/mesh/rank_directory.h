#pragma once

#include <span>
#include <vector>

#include "base/exchange.h"
#include "mesh/box_tree.h"

namespace lobatto {

/// Tells which ranks are near a point. The ranks stand in rows of about the square root of their number. Each keeps the
/// boxes of its own row's ranks, and those of the other rows as wholes, so none keeps something of every rank.
class RankDirectory {
 public:
  /// `cells` are this rank's. Collective.
  RankDirectory(const Communicator& communicator, const BoxTree& cells);

  /// For each rank, the places in `points` of those that its boxes hold, ascending. Collective.
  Mail<std::size_t> ranks_near(std::span<const Point> points) const;

 private:
  /// Boxes that other ranks have sent.
  struct Listing {
    BoxTree tree;
    std::vector<int> senders;  ///< [box]

    Mail<std::size_t> by_sender(std::span<const Point> points) const;
  };

  Listing exchange_boxes(const std::vector<int>& ranks, const BoxTree& tree) const;

  Communicator communicator_;
  Listing own_row_;
  Listing rows_;
};

/// The points at these places.
Mail<Point> points_by_rank(std::span<const Point> points, const Mail<std::size_t>& places);

}  // namespace lobatto
