#include "physics/solid/hyper/translation.h"

#include <algorithm>
#include <vector>

#include "solvers/dense/small_matrix.h"

namespace lobatto {

Array<double> uniform_displacement(const Dofs& dofs, const Point& translation) {
  std::vector<double> entries(dofs.size());
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i] = translation[i % dofs.components()];
  return {dofs.device(), entries};
}

Point common_translation(Operator<double>& stiffness, const Array<double>& given) {
  Dofs& dofs = stiffness.test();
  const int n = dofs.components();
  std::vector<Array<double>> motions;
  for (int axis = 0; axis < n; ++axis) {
    Point direction{};
    direction[axis] = 1;
    dofs.zero_fixed(motions.emplace_back(uniform_displacement(dofs, direction)));
  }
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
  std::copy_n(solution.data(), n, translation.begin());
  return translation;
}

}  // namespace lobatto
