#include "physics/solid/smoothing_steps.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/laws/solid_coefficients.h"
#include "physics/solid/mixed/materials.h"
#include "solvers/schwarz/choice.h"

namespace lobatto {
namespace {

/// (lambda + 2 mu) / mu, which is 3.5 at Poisson's ratio 0.3 and 11 at 0.45. For an orthotropic material, its stiffest
/// modulus over its softest in shear.
double compression_ratio(const SolidCase& input, const SolidMaterialEntry& material, const Point& at) {
  if (const auto compressibility = compressibility_of(input, material)) {
    const double ratio = compressibility(at);
    return is_nearly_incompressible(ratio) ? 0 : 1 / ratio + 4.0 / 3;  // the pressure unknown takes the excess
  }
  if (material.has_bulk_modulus()) return 4;  // the most that plane stress allows
  if (const std::optional<OrthotropyEntry>& given = material.orthotropy; given && !given->shear.empty()) {
    const auto along = [&](const VectorExpression& moduli) {
      return Point{moduli[0](at), moduli[1](at), moduli[2](at)};
    };
    return std::ranges::max(along(given->young)) / std::ranges::min(along(given->shear));
  }
  const Expression& poisson = material.orthotropy ? material.orthotropy->poisson.front() : material.poisson;
  const auto moduli = kernels::elastic_moduli(1, poisson(at), input.plane && input.plane->value == Plane::stress);
  return moduli.lambda / moduli.mu + 2;
}

/// 1 for a cube, and about half the aspect ratio for a long or flat cell.
double stretch_of(const Jacobian& jacobian) {
  const std::array<Point, 3> inverse = jacobian.inverse();
  double forward = 0;
  double backward = 0;
  for (int d = 0; d < jacobian.dimension; ++d) {
    forward += dot(jacobian.tangents[d], jacobian.tangents[d]);
    backward += dot(inverse[d], inverse[d]);
  }
  return std::sqrt(forward * backward) / jacobian.dimension;
}

}  // namespace

double smoothing_step_factor(const SolidCase& input, const Mesh& mesh, const MaterialMap& material_of) {
  constexpr int samples = 2048;
  constexpr double highest_factor = 8;
  double compression = 3.5;
  std::array<double, 2> sums{};  // the number of cells, and the sum of their stretches
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const CellBlock& cells = mesh.blocks[block];
    const Point centre = reference_centre(cells.shape);
    const GeometryMap map(cells.shape, cells.order, {&centre, 1});
    const int stride = 1 + cells.count / samples;
    for (int cell = 0; cell < cells.count; cell += stride) {
      const std::span<const Point> nodes = cells.coordinates_of(cell);
      const double ratio = compression_ratio(input, input.materials[material_of[block][cell]], map.position(nodes, 0));
      if (ratio > compression) compression = ratio;  // skips a NaN, which check_coefficients reports
      sums[0] += stride;
      sums[1] += stride * std::min(stretch_of(map.jacobian(nodes, 0)), 2 * highest_factor);
    }
  }
  mesh.communicator.reduce(std::span<double>(sums), MPI_SUM);
  const double for_material = std::pow(mesh.communicator.max(compression) / 3.5, 0.3);
  const double for_cells = steps_for_stretch(sums[1] / sums[0]);
  return std::min(for_material * for_cells, highest_factor);
}

}  // namespace lobatto
