#include "physics/solid/mixed/linear_system.h"

#include <algorithm>
#include <utility>

#include "physics/solid/mixed/saddle_point.h"
#include "solvers/eigen/subspace_iteration.h"

namespace lobatto {
namespace {

Form joined_with(Form form, std::vector<SubOperator> parts) {
  for (SubOperator& part : parts) form.parts.push_back(std::move(part));
  return form;
}

/// A, plus `shift` times the mass.
Form displacement_block(const DiscreteSolid& solid, const std::shared_ptr<Dofs>& dofs, int points, double shift) {
  Form form = solid.forms.stiffness(dofs, points);
  if (shift == 0) return form;
  const int mass_points = std::min(solid.points, dofs->space().degree + 2);
  return joined_with(std::move(form), solid.forms.mass(dofs, dofs == solid.dofs ? points : mass_points, shift).parts);
}

}  // namespace

LinearSystem mixed_system(const DiscreteSolid& solid, double shift) {
  const int finest = solid.space->degree;
  const auto level = [&solid, finest, shift](int degree) {
    return displacement_block(solid, degree == finest ? solid.displacements : solid.forms.dofs_at(degree),
                              solid.forms.level_points(degree, solid.points), shift);
  };
  const PressureBlocks blocks = solid.linear_pressure->blocks(*solid.mixed, solid.points);
  LinearSystem system{joined_with(displacement_block(solid, solid.dofs, solid.points, shift), blocks.parts()), level};
  system.approximation = level(finest);
  solve_as_saddle_point(system, blocks, approximate_pressure_blocks(solid));
  return system;
}

Form whole_stiffness(const DiscreteSolid& solid) {
  Form form = solid.forms.stiffness(solid.dofs, solid.points);
  if (!solid.mixed) return form;
  return joined_with(std::move(form), solid.linear_pressure->blocks(*solid.mixed, solid.points).parts());
}

Eigenproblem mixed_eigenproblem(const DiscreteSolid& solid) {
  const SaddleEigenproblem saddle{whole_stiffness(solid), solid.forms.mass(solid.dofs, solid.points, 1),
                                  [&solid](double shift) { return mixed_system(solid, shift); },
                                  [&solid](Array<double>& vector) { solid.zero_pressures(vector); }};
  return {.stiffness = saddle.stiffness, .mass = saddle.mass, .saddle = std::make_shared<SaddleEigenproblem>(saddle)};
}

std::vector<SubOperator> thermal_dilatation(const DiscreteSolid& solid) {
  if (!solid.mixed) return {};
  return solid.linear_pressure->thermal_load(*solid.mixed, solid.points);
}

PressureBlocks approximate_pressure_blocks(const DiscreteSolid& solid) {
  return solid.linear_pressure->blocks(
      *solid.mixed, solid.forms.level_points(solid.mixed->pressures()->space().degree, solid.points));
}

}  // namespace lobatto
