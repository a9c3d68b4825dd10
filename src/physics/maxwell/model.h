#pragma once

#include <vector>

#include "model/binding/materials.h"
#include "physics/maxwell/case.h"

namespace lobatto {

struct TangentialValue {
  std::vector<Batch> faces;  ///< or curves
  VectorExpression value;
};

/// A case of `physics: maxwell`, bound to its mesh. It borrows both.
struct MaxwellModel {
  const MaxwellCase* input = nullptr;
  const Mesh* mesh = nullptr;
  MaterialMap material_of;
  std::vector<TangentialValue> fixed;  ///< the later entry wins

  const MaxwellMaterialEntry& material(int block, int cell) const { return input->materials[material_of[block][cell]]; }

  /// Those of all `fixed`.
  std::vector<Batch> walls() const;
};

/// Refuses what edge elements, or the analysis, cannot do. Collective; so are its errors.
MaxwellModel bind_maxwell_model(const MaxwellCase& input, const Mesh& mesh);

/// Throws an Error for the first coefficient that is out of its range, at `count` points a direction. Collective.
void check_coefficients(const MaxwellModel& model, int count);

}  // namespace lobatto
