#pragma once

#include <span>
#include <vector>

#include "basis/element.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {

/// A point of the reference cell near `at`.
Point clamped_to_cell(Shape shape, Point at);

/// The map of one cell after another, all of one shape and order, at any reference point. It is the affine map that
/// fits at the cell's centre, plus a bend. Positions are offsets from the first node, so a far cell keeps its digits.
class CellMap {
 public:
  struct Image {
    Point offset{};
    Jacobian jacobian{};
  };

  CellMap(Shape shape, int order);

  /// Around all of a cell, with what bulges past its nodes. It ends the selection.
  BoundingBox bounds(std::span<const Point> nodes);

  /// What follows is for the cell with these nodes.
  void select(std::span<const Point> nodes);

  const Element& element() const;
  const Point& centre() const { return fit_.offset; }
  /// The most that the bend moves a reference coordinate.
  double bend() const;

  Image operator()(const Point& reference) const;

  /// The inverse of the affine part.
  Point guess(const Point& offset) const;
  /// If not, the point with this guess is further than `distance` from the cell.
  bool may_reach(const Point& guess, double distance) const;

 private:
  struct Tables;
  static const Tables& tables_for(Shape shape, int order);

  void fit(std::span<const Point> nodes);
  Point affine_part(const Point& reference) const;
  void add_bend_by_monomials(const Point& reference, Image& image) const;
  void add_bend_by_element(const Point& reference, Image& image) const;

  const Tables* tables_;
  Image fit_;  ///< at the centre
  std::array<Point, 3> inverse_{};
  Point stretch_{};  ///< the lengths of the inverse's rows
  Point slack_{};    ///< the most that the bend moves each reference coordinate
  bool is_affine_ = false;
  std::vector<Point> bends_;         ///< [node]
  std::vector<Point> coefficients_;  ///< [monomial], of the bend
};

}  // namespace lobatto
