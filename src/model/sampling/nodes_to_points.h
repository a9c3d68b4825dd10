#pragma once

#include <array>
#include <span>
#include <vector>

#include "basis/element.h"

namespace lobatto {

/// Interpolates from an element's nodes to fixed reference points, without allocating. On tensor cells, points that
/// fill a lattice, in any order, are reached by sum factorisation. Number is double, with one component, or Lanes.
template <class Number>
class BasicNodesToPoints {
 public:
  BasicNodesToPoints(const Element& element, std::span<const Point> points, int components = 1);

  int size() const { return size_; }
  /// Whether the points are the nodes.
  bool is_at_nodes() const { return at_nodes_; }

  /// `nodal` is [node][component], and `out` is [point][component].
  void values(std::span<const Number> nodal, std::span<Number> out);
  /// In reference coordinates. `out` is [direction][point][component].
  void derivatives(std::span<const Number> nodal, std::span<Number> out);

 private:
  /// The 1D basis, tabulated at the distinct coordinates (levels) that the points have along one axis.
  struct Axis {
    int levels = 0;
    Tabulation table;
  };

  bool find_lattice(const Element& element, std::span<const Point> points);
  void contract_axes(const Number* nodal, bool differentiate);
  void copy_from_lattice(int slot, Number* out) const;

  int dimension_;
  int size_;
  std::size_t components_;
  int nodes_;  ///< the number of nodes: along one axis with a lattice, else in all
  bool at_nodes_;
  std::vector<Axis> axes_;            ///< empty without a lattice
  std::vector<int> lattice_indices_;  ///< [point]: its index in the lattice
  std::vector<double> values_;        ///< without a lattice, [node][point]
  std::vector<double> slopes_;        ///< without a lattice, [node][direction][point]
  /// A slot for the derivative along each axis, then one for the values.
  std::array<std::vector<Number>, 4> stage_, next_stage_;
};

using NodesToPoints = BasicNodesToPoints<double>;

}  // namespace lobatto
