#include "physics/solid/path/translation.h"

#include <algorithm>
#include <vector>

#include "mesh/geometry/vectors.h"
#include "physics/solid/rigid_modes.h"
#include "solvers/dense/small_matrix.h"

namespace lobatto {

Array<double> uniform_displacement(const DiscreteSolid& solid, const Point& translation) {
  const Dofs& dofs = *solid.displacements;
  std::vector<double> entries(dofs.size());
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = translation[i % dofs.components()];
  Array<double> displacement(dofs.device(), entries);
  if (!solid.mixed) return displacement;
  Array<double> all = solid.dofs->zeros<double>();
  solid.mixed->set_displacements(displacement, all);
  return all;
}

std::vector<Point> harmless_translations(const SolidModel& model) {
  if (model.is_axisymmetric()) return {{0, 1, 0}};
  const bool is_3d = model.dimension() == 3;
  if (model.spin) return is_3d || model.spin->axis[2] == 0 ? std::vector{model.spin->axis} : std::vector<Point>();
  return {coordinate_axes.begin(), coordinate_axes.begin() + model.dimension()};
}

Point common_translation(const DiscreteSolid& solid, Operator<double>& stiffness, const Array<double>& given,
                         std::span<const Point> directions) {
  if (directions.empty()) return {};
  Dofs& dofs = stiffness.test();
  const int n = static_cast<int>(directions.size());
  std::vector<Array<double>> motions;
  for (const Point& direction : directions)
    dofs.zero_fixed(motions.emplace_back(uniform_displacement(solid, direction)));
  SmallMatrix projected(n, n);
  SmallMatrix pull(n, 1);
  Array<double> forces(dofs.device(), dofs.size());
  for (int j = 0; j < n; ++j) {
    stiffness.apply(motions[j], forces);
    for (int i = 0; i < n; ++i) projected(i, j) = dofs.dot(motions[i], forces);
  }
  stiffness.apply(given, forces);
  for (int i = 0; i < n; ++i) pull(i, 0) = -dofs.dot(motions[i], forces);
  if (!projected.allFinite() || !pull.allFinite()) return {};

  // There may be a direction in which no node is free.
  const SmallSpectrum spectrum = spectrum_of(projected, dofs.communicator());
  const SmallMatrix basis = orthonormal_combinations(spectrum, 1e-12 * std::max(spectrum.values[0], 0.0));
  Point translation{};
  if (basis.cols() == 0) return translation;
  const SmallMatrix solution = basis * (basis.transpose() * pull);
  for (int i = 0; i < n; ++i) translation = plus_scaled(translation, solution(i, 0), directions[i]);
  return translation;
}

}  // namespace lobatto
