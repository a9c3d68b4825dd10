// The nodes of a space on the fine side of hanging faces. Each takes the value that the coarse side has at its place,
// which keeps the space continuous. Everything here is collective, and does nothing on a conforming mesh.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "space/space.h"

namespace lobatto {

/// The weights by which hanging nodes follow their masters. No master hangs. The space must outlive this.
class HangingNodes {
 public:
  struct Master {
    int rank = 0;
    std::int32_t node = 0;  ///< on that rank
    std::int64_t global = 0;
  };
  struct Term {
    std::int32_t node = 0;
    int master = 0;  ///< into masters()
    double weight = 0;
  };

  /// For a Lagrange space. Cells whose nodes are -1 are left out.
  explicit HangingNodes(const Space& space);

  /// For a space of edge elements on hexahedra.
  static HangingNodes of_edges(const Space& edges);

  /// [node of a Lagrange space]: whether it hangs. This is quicker than finding the weights.
  static std::vector<bool> flags(const Space& space);

  bool hangs(std::int32_t node) const { return !is_hanging_.empty() && is_hanging_[node]; }

  /// Over all ranks, each appears once.
  const std::vector<Term>& terms() const { return terms_; }
  /// By ascending rank.
  const std::vector<Master>& masters() const { return masters_; }

  /// The same, with the absolute values of the weights.
  HangingNodes absolute() const;

  // In these two, `values` is [node][component], and all copies of a shared node are equal, before and after.

  /// Gives the hanging nodes the values of the coarse side.
  void interpolate(std::span<double> values, int components = 1) const;

  /// The transpose, for loads and sums: adds those of the hanging nodes to their masters, and leaves them at 0.
  void pass_to_masters(std::span<double> values, int components = 1) const;

 private:
  class Traces;
  HangingNodes(const Space& space, Traces&& traces);

  const Space* space_;
  std::vector<bool> is_hanging_;
  std::vector<Master> masters_;
  std::vector<Term> terms_;
};

}  // namespace lobatto
