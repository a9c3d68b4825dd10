#include "solvers/amg/coarse_points.h"

#include <utility>

#include "kernels/loops/coarse_points.h"

namespace lobatto::amg {

Array<double> choose_coarse_points(const StrongGraph& graph, Spacing spacing) {
  const DistributedMatrix& matrix = graph.matrix;
  Device& device = matrix.device();
  const kernels::MatrixView rows = matrix.local.view();
  const unsigned char* links = graph.links.data();
  Array<double> states(device, matrix.local.shape.columns), next(device, states.size());
  auto spread = Array<double>::zeros(device, spacing == Spacing::aggregates ? states.size() : 0);
  const Index first = matrix.communicator.offset(rows.rows);
  for_each_row(device, rows.rows,
               kernels::RankPoints{{}, rows, links, spacing == Spacing::classical, first, states.data()});
  graph.ghosts.fill(states);
  while (matrix.communicator.sum(device.sum(rows.rows, kernels::CountUndecided{{}, states.data()})[0]) > 0) {
    if (spacing == Spacing::aggregates) {
      for_each_row(device, rows.rows, kernels::SpreadStates{{}, rows, links, states.data(), spread.data()});
      graph.ghosts.fill(spread);
    }
    const double* seen = spacing == Spacing::aggregates ? spread.data() : states.data();
    for_each_row(device, rows.rows, kernels::DecidePoints{{}, rows, links, seen, states.data(), next.data()});
    states.swap(next);
    graph.ghosts.fill(states);
  }
  return states;
}

DistributedMatrix injection(const DistributedMatrix& matrix, const Array<double>& states) {
  BlockMatrix local = build_rows(matrix.device(), {matrix.rows(), 0}, kernels::CoarseRows{{}, states.data()});
  local.shape.columns = static_cast<int>(local.entries());
  matrix.device().for_each(local.entries(), kernels::NumberColumns{{}, local.columns.data()});
  return {std::move(local), {}, matrix.communicator};
}

}  // namespace lobatto::amg
