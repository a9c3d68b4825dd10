#pragma once

#include <vector>

#include "model/binding/materials.h"
#include "physics/maxwell/case.h"

namespace lobatto {

struct TangentialValue {
  std::vector<Batch> faces;  ///< or curves
  VectorExpression value;
};

/// A case of `physics: maxwell`, bound to its mesh. Both must outlive the model.
struct MaxwellModel {
  const MaxwellCase* input = nullptr;
  const Mesh* mesh = nullptr;
  MaterialMap material_of;
  std::vector<TangentialValue> fixed;  ///< where entries overlap, the later one applies

  const MaxwellMaterialEntry& material(int block, int cell) const { return input->materials[material_of[block][cell]]; }

  /// The faces and curves of all entries of `fixed`.
  std::vector<Batch> walls() const;
};

/// Refuses what edge elements, or the analysis, cannot do. Collective, and throws on every rank.
MaxwellModel bind_maxwell_model(const MaxwellCase& input, const Mesh& mesh);

/// Throws an Error for the first coefficient that is out of range, sampled at `count` points along a direction.
/// Collective.
void check_coefficients(const MaxwellModel& model, int count);

}  // namespace lobatto
