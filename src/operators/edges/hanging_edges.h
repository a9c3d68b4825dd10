#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "space/hanging_nodes.h"

namespace lobatto {

/// What hanging edges add to the search for curl-free fields at degree 1. That search takes them as free, and each
/// divided edge with its two halves as one more loop. Its fields then differ from conforming ones by gradients.
/// Everything is collective, and does nothing on a conforming mesh.
class HangingEdges {
 public:
  /// `ends` are the segment_ends(). All three must outlive this.
  HangingEdges(const Space& edges, const Space& nodes, std::span<const int> ends);

  /// Adds the hanging ends of held edges, and the hanging edges between held nodes.
  void extend_held(std::vector<int>& edges, std::vector<int>& nodes) const;

  /// Where one edge of such a loop is left, fills in the fields on it. Returns those edges.
  std::vector<int> infer(std::span<const std::uint8_t> is_known, std::span<std::vector<double>> fields) const;

  /// Around the loops whose divided edge this rank owns.
  std::vector<double> circulations(const std::vector<double>& field) const;

  /// Takes from a curl-free field the gradient by which its hanging edges differ from what their masters give.
  void make_conforming(std::vector<double>& field) const;

 private:
  /// [edge]: the sum of `values` on its halves, with their directions or without.
  std::vector<double> sums_of_halves(std::vector<double> values, bool is_signed) const;

  const Space* edges_;
  const Space* nodes_;
  std::span<const int> ends_;
  HangingNodes hanging_, absolute_;
  std::vector<std::int32_t> master_counts_;  ///< [edge]; a half has 1
};

}  // namespace lobatto
