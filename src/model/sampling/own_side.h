#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "expression/expression.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {

/// What results need to know of the formulas that give a physics' materials their coefficients.
class MaterialFormulas {
 public:
  /// `coefficients` is [material], and has those that fields or the solution's slopes follow. `material_of` is
  /// [block][cell], and must outlive this. `quadrature` is the operator's.
  MaterialFormulas(std::span<const std::vector<int>> material_of,
                   const std::vector<std::vector<Expression>>& coefficients, int quadrature);

  int quadrature() const { return quadrature_; }
  /// Whether some coefficient depends on the place or on the temperature.
  bool any_varies() const { return any_varies_; }
  bool any_may_jump() const { return any_may_jump_; }
  /// Those of the cell's coefficients that may jump.
  std::span<const Expression> jumping(int block, int cell) const { return jumping_[material_of_[block][cell]]; }

  /// [block][cell]: a number, from 0, that differs between materials and between the sides of a formula's jump. It
  /// means the same on every rank.
  std::vector<std::vector<int>> regions(const Mesh& mesh, double time) const;

 private:
  std::span<const std::vector<int>> material_of_;
  std::vector<std::vector<Expression>> jumping_;
  int quadrature_;
  bool any_varies_ = false;
  bool any_may_jump_ = false;
};

/// Finds where to read a cell's coefficients, so that one that jumps at the cell's boundary has the value that the
/// operator gave it there. A point moves towards the cell's centre, just past the jump; where there is none, it stays.
///
/// The branches that the formulas take at the centre hold for the whole cell if its quadrature points all take them, or
/// if a curved interface through its nodes merely strays into it. Any other step is found from the values, right beside
/// the boundary.
class OwnSide {
 public:
  /// For the same reference points of any cell of one block. The formulas must outlive this.
  OwnSide(const MaterialFormulas& formulas, const Mesh& mesh, int block, std::span<const Point> points);

  /// `temperatures` is read only for a formula that depends on T. The result is valid until the next call.
  std::span<const Point> operator()(int cell, std::span<const Point> positions, double time,
                                    std::span<const double> temperatures);

  /// A given value at a node that has several sides, as it is on the side of `centre`, the middle of a cell or face
  /// with that node. The jump may lie a little way in, as it does where facets stand for a curved joint.
  static double value_at_seam(const Expression& given, const Point& node, const Point& centre, double time);

 private:
  struct Ray;

  bool is_fitted(int cell, Ray ray, std::uint64_t branches) const;
  bool is_uncut(int cell, const Ray& ray, std::uint64_t branches);

  const MaterialFormulas* formulas_;
  EntityKind cells_;
  MappedPoints centre_;
  std::optional<MappedRule> rule_;  ///< made when it is first needed
  std::vector<bool> is_outer_;      ///< [point]: on the cell's boundary, or nearly
  std::vector<Point> places_;
  struct Verdict {
    int cell = -1;
    std::uint64_t branches = 0;
    bool is_uncut = false;
  } last_;
};

}  // namespace lobatto
