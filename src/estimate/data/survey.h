// Finds the cells or faces in which a formula is rough, and what the solve has missed of it there.
#pragma once

#include <vector>

#include "estimate/data/cell_integrals.h"
#include "estimate/data/formulas.h"

namespace lobatto {

struct RoughEntity {
  Entity entity;
  BoundingBox box{};
  double doubt = 0;  ///< the most that a rule could miss, by interval arithmetic
  bool has_jump = false;
};

struct ExaminedEntity : RoughEntity {
  double weight = 1;  ///< how many rough ones it stands for
  FormulaIntegrals seen{};
  ResolvedIntegrals found{};

  double missed() const { return found.measure * (found.mean() - seen.mean()); }
  Point centre() const;
  double size() const;
};

struct Survey {
  int dimension = 0;                     ///< of the entities
  std::vector<ExaminedEntity> examined;  ///< this rank's
  std::vector<RoughEntity> passed_over;  ///< the rest of this rank's rough ones

  // These are over all ranks, and wherever the formula applies.
  bool is_empty = true;  ///< nothing is rough
  double seen_magnitude = 0;
  Interval seen_range{}, found_range{};

  /// The fraction of the formula's range that no point of the solve has seen.
  double unseen() const;
};

/// Surveys one formula at any times. It borrows both arguments.
class Surveyor {
 public:
  Surveyor(const DataFormula& formula, const Equation& equation);

  /// `effort` scales the work, which is bounded however large the mesh is. Collective.
  Survey at(double time, double effort) const;

 private:
  class Integrators;

  void find_rough(const SpatialFormula& formula, std::size_t begin, std::size_t end,
                  std::vector<RoughEntity>& rough) const;
  void examine(const SpatialFormula& formula, int halvings, std::vector<ExaminedEntity>& entities) const;
  void add_totals(const SpatialFormula& formula, std::span<const RoughEntity> rough, Survey& survey) const;

  const DataFormula* formula_;
  const Equation* equation_;
  const Mesh* mesh_;
  int dimension_;
  std::vector<Entity> entities_;
  std::vector<BoundingBox> boxes_;
};

}  // namespace lobatto
