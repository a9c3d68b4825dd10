#pragma once

#include <array>
#include <span>
#include <vector>

#include "basis/element.h"

namespace lobatto {

/// Interpolates a scalar from an element's nodes to fixed reference points, without allocating. On tensor cells, points
/// that fill a lattice, in any order, are reached by sum factorisation.
class NodesToPoints {
 public:
  NodesToPoints(const Element& element, std::span<const Point> points);

  int size() const { return size_; }

  /// `out` is [point].
  void values(std::span<const double> nodal, std::span<double> out);
  /// In reference coordinates. `out` is [direction][point].
  void derivatives(std::span<const double> nodal, std::span<double> out);

 private:
  /// The 1D basis, tabulated at the distinct coordinates (levels) that the points have along one axis.
  struct Axis {
    int levels = 0;
    Tabulation table;
  };

  bool find_lattice(const Element& element, std::span<const Point> points);
  void contract_axes(const double* nodal, bool differentiate);
  void copy_from_lattice(int slot, double* out) const;

  int dimension_;
  int size_;
  int nodes_;  ///< the number of nodes: along one axis with a lattice, else in all
  bool at_nodes_;
  std::vector<Axis> axes_;            ///< empty without a lattice
  std::vector<int> lattice_indices_;  ///< [point]: its index in the lattice
  std::vector<double> values_;        ///< without a lattice, [node][point]
  std::vector<double> slopes_;        ///< without a lattice, [node][direction][point]
  /// A slot for the derivative along each axis, then one for the values.
  std::array<std::vector<double>, 4> stage_, next_stage_;
};

}  // namespace lobatto
