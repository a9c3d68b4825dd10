#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "expression/expression.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {

/// The formulas of a physics' material coefficients, as far as results need them: whether and where they jump.
class MaterialFormulas {
 public:
  /// `coefficients` is [material], and lists the coefficients on which fields or the solution's gradient depend.
  /// `material_of` is [block][cell], and must outlive this object. `quadrature` is the operator's point count.
  MaterialFormulas(std::span<const std::vector<int>> material_of,
                   const std::vector<std::vector<Expression>>& coefficients, int quadrature);

  int quadrature() const { return quadrature_; }
  /// Whether some coefficient depends on position or on the temperature.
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

/// Finds where to evaluate a cell's coefficients, so that a coefficient that jumps at the cell's boundary has the value
/// that the operator used in this cell. A point on a jump moves towards the cell's centre, just past the jump. Other
/// points stay.
///
/// The branches that the formulas take at the centre apply to the whole cell if all its quadrature points take them, or
/// if a curved interface through its nodes only bulges into it. Any other step is detected from the values close to the
/// boundary.
class OwnSide {
 public:
  /// For the same reference points of any cell of one block. The formulas must outlive this.
  OwnSide(const MaterialFormulas& formulas, const Mesh& mesh, int block, std::span<const Point> points);

  /// Returns the moved positions, valid until the next call. `temperatures` is read only if a formula depends on T.
  std::span<const Point> operator()(int cell, std::span<const Point> positions, double time,
                                    std::span<const double> temperatures);

  /// The value of `given` at a node on a contact, on the side where `centre` lies. `centre` is the middle of a cell or
  /// face that has the node. The formula's jump may lie slightly inside, as it does where facets approximate a curved
  /// joint.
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
  std::vector<Point> moved_positions_;
  struct Verdict {
    int cell = -1;
    std::uint64_t branches = 0;
    bool is_uncut = false;
  } last_;
};

}  // namespace lobatto
