#include "solvers/amg/classical.h"

#include "kernels/loops/classical.h"
#include "solvers/amg/coarse_points.h"

namespace lobatto::amg {
namespace {

Array<unsigned char> classical_links(const DistributedMatrix& matrix, const GhostColumns& ghosts, Strength strength) {
  Device& device = matrix.device();
  const kernels::MatrixView rows = matrix.local.view();
  Array<double> bounds(device, matrix.local.shape.columns);
  // Even meshes have entries at round fractions of the largest, where rounding must not decide.
  const double threshold = strength.threshold * (1 + 1e-6);
  for_each_row(device, rows.rows, kernels::StrengthBounds{{}, rows, threshold, strength.max_row_sum, bounds.data()});
  ghosts.fill(bounds);
  Array<unsigned char> links(device, matrix.local.entries());
  for_each_entry(matrix.local, kernels::ClassicalLinks{{}, rows, bounds.data(), links.data()});
  return links;
}

}  // namespace

DistributedMatrix classical_interpolation(const DistributedMatrix& matrix, Strength strength) {
  constexpr int entries_in_a_row = 6;  // with 4, a cube needs 8 iterations instead of 7
  Device& device = matrix.device();
  const GhostColumns ghosts(matrix);
  const StrongGraph graph{matrix, ghosts, classical_links(matrix, ghosts, strength)};
  const Array<double> states = choose_coarse_points(graph, Spacing::classical);
  const kernels::SplitPoints points{matrix.local.view(), graph.links.data(), states.data()};
  Array<double> shares(device, 2 * states.size());
  for_each_row(device, matrix.rows(), kernels::SharesOfPoint{{}, points, shares.data()});
  ghosts.fill(shares, 2);

  const auto on_all_points = [&](const auto& rule) {
    return DistributedMatrix{build_rows(device, matrix.local.shape, rule), matrix.ghosts, matrix.communicator};
  };
  DistributedMatrix interpolation =
      product(on_all_points(kernels::ThroughFinePoints{{}, points, shares.data()}),
              product(on_all_points(kernels::ToCoarsePoints{{}, points}), injection(matrix, states)));
  interpolation.local = build_rows(device, interpolation.local.shape,
                                   kernels::LargestEntries{{}, interpolation.local.view(), entries_in_a_row});
  return interpolation;
}

}  // namespace lobatto::amg
