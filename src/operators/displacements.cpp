#include "operators/displacements.h"

#include <algorithm>

#include "kernels/loops/assembly.h"
#include "kernels/loops/rows.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {

SlantedNodes held_nodes(const Dofs& dofs) {
  const int n = dofs.components();
  SlantedNodes held = dofs.slanted();
  for (const int entry : dofs.fixed()) {
    if (held.nodes.empty() || held.nodes.back() != entry / n) {
      held.nodes.push_back(entry / n);
      for (int k = 0; k < n * n; ++k) held.projectors.push_back(k / n == k % n ? 1 : 0);
    }
    held.projectors[(held.nodes.size() - 1) * n * n + entry % n * (n + 1)] = 0;
  }
  return held;
}

void project_blocks(const SlantedNodes& held, BlockMatrix& matrix) {
  if (held.nodes.empty()) return;
  std::vector<int> places(std::max(matrix.shape.rows, matrix.shape.columns), -1);
  for (int i = 0; i < std::ssize(held.nodes); ++i)
    if (held.nodes[i] < matrix.shape.rows) places[held.nodes[i]] = i;
  const Array<int> projector_of(matrix.device(), places);
  const Array<double> projectors(matrix.device(), held.projectors);
  for_each_entry(matrix, kernels::ProjectBlocks{{}, matrix.writable(), projector_of.data(), projectors.data()});
}

std::vector<Point> current_positions(const Dofs& dofs) {
  const int n = dofs.components();
  std::vector<Point> positions = node_coordinates(dofs.space());
  const std::vector<double> moves = dofs.deformation() ? dofs.deformation()() : std::vector<double>();
  for (std::size_t i = 0; i < moves.size(); ++i) positions[i / n][i % n] += moves[i];
  return positions;
}

std::vector<std::vector<double>> rigid_modes(const Dofs& dofs) {
  const int n = dofs.components();
  const std::vector<Point> positions = current_positions(dofs);
  const auto [lower, upper] = bounding_box(*dofs.space().mesh);
  const Point centre{(lower[0] + upper[0]) / 2, (lower[1] + upper[1]) / 2, (lower[2] + upper[2]) / 2};
  std::vector<std::vector<double>> modes;
  for (const int kind : {0, 1, 2, 3, 4, 5}) {
    if (n == 2 && kind >= 2 && kind < 5) continue;
    Point axis{};
    axis[kind % 3] = 1;
    std::vector<double>& mode = modes.emplace_back(dofs.owned_size());
    for (Index node = 0; node < dofs.space().owned_count; ++node) {
      const Point motion = kind < 3 ? axis : cross(axis, difference(positions[node], centre));
      std::copy_n(motion.begin(), n, &mode[node * n]);
    }
    project_on_host(dofs, mode);
  }
  return modes;
}

void project_on_host(const Dofs& dofs, std::span<double> vector) {
  const int n = dofs.components();
  for (const int entry : dofs.fixed())
    if (entry < std::ssize(vector)) vector[entry] = 0;
  const SlantedNodes& slanted = dofs.slanted();
  for (std::size_t i = 0; i < slanted.nodes.size(); ++i)
    if (const Index first = Index{slanted.nodes[i]} * n; first < std::ssize(vector))
      kernels::multiply_in_place(&slanted.projectors[i * n * n], n, 1, n, &vector[first], 1);
}

}  // namespace lobatto
