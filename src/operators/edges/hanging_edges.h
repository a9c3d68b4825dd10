#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "space/hanging_nodes.h"

namespace lobatto {

/// What hanging edges add to the search for curl-free fields, in the edge space of degree 1. Everything is collective,
/// and does nothing on a conforming mesh. The space must outlive this.
class HangingEdges {
 public:
  explicit HangingEdges(const Space& edges);

  /// Fills in the fields on the edges that follow from the known ones across hanging faces, and returns those edges.
  /// An edge follows from either of its halves, and a hanging edge from all its masters.
  std::vector<int> infer(std::span<const std::uint8_t> is_known, std::span<std::vector<double>> fields) const;

  /// For each hanging edge that this rank owns: the field there, less what its masters give.
  std::vector<double> jumps(const std::vector<double>& field) const;

 private:
  /// [edge]: the sum over its known halves of their weights times their values.
  template <class ValueOf>
  std::vector<double> sums_of_halves(const HangingNodes& weights, std::span<const std::uint8_t> is_known,
                                     const ValueOf& value_of) const;

  const Space* edges_;
  HangingNodes hanging_, absolute_;
  std::vector<std::int32_t> master_counts_;  ///< [edge]; a half has 1
};

}  // namespace lobatto
