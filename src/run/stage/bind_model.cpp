#include "run/stage/bind_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "basis/element.h"
#include "model/physics.h"
#include "run/stage/hanging_cases.h"

namespace lobatto {
namespace {

void check_degree(const Located<int>& degree, const Mesh& mesh) {
  for (const CellBlock& block : mesh.blocks) {
    const int highest = max_degree(block.shape);
    if (degree.value <= highest) continue;
    throw input_error(degree.place,
                      fmt::format("degree {} is too high for the mesh's {} cells", degree.value, name_of(block.shape)),
                      fmt::format("Use a degree of at most {}, and mesh.refine for more accuracy.", highest));
  }
}

/// Checks that the physics declares every field of its model, since no case could ask for one that it does not.
void check_declared_fields(const Physics& physics, const Model& model) {
  for (const Field& field : model.observables().fields)
    if (std::find(physics.fields.begin(), physics.fields.end(), field.name) == physics.fields.end())
      throw std::logic_error(fmt::format("{} does not declare its field {}", physics.name, field.name));
}

}  // namespace

std::unique_ptr<Model> bind_model(const Case& input, const Mesh& mesh) {
  check_degree(input.degree, mesh);
  if (mesh.hanging) require_no_obstacle_to_hanging(input, mesh);
  std::unique_ptr<Model> model = input.physics->bind(input, mesh);
  check_quadrature(input, mesh, model->cell_matrices());
  check_declared_fields(*input.physics, *model);
  return model;
}

}  // namespace lobatto
