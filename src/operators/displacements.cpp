#include "operators/displacements.h"

#include <algorithm>
#include <array>

#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

/// Multiplies n numbers that lie `stride` apart by an n by n matrix.
void multiply_in_place(const double* matrix, int n, double* numbers, Index stride) {
  std::array<double, 3> product{};
  for (int k = 0; k < n * n; ++k) product[k / n] += matrix[k] * numbers[k % n * stride];
  for (int k = 0; k < n; ++k) numbers[k * stride] = product[k];
}

/// A block whose rows lie `stride` apart. A null projector is the identity.
void project_block(const double* left, const double* right, bool is_diagonal, int n, double* block, Index stride) {
  double mean = 0;
  for (int k = 0; k < n; ++k) mean += block[k * stride + k] / n;
  for (int k = 0; left && k < n; ++k) multiply_in_place(left, n, block + k, stride);
  for (int k = 0; right && k < n; ++k) multiply_in_place(right, n, block + k * stride, 1);
  for (int k = 0; left && is_diagonal && k < n * n; ++k)
    block[k / n * stride + k % n] += mean * ((k / n == k % n ? 1 : 0) - left[k]);
}

}  // namespace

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

void project_slanted_blocks(const NodePattern& pattern, const Dofs& dofs, std::span<double> values) {
  const SlantedNodes& slanted = dofs.slanted();
  if (slanted.nodes.empty()) return;
  const int n = dofs.components();
  std::vector<const double*> projectors(dofs.space().count);
  for (std::size_t i = 0; i < slanted.nodes.size(); ++i) projectors[slanted.nodes[i]] = &slanted.projectors[i * n * n];
  for (int row = 0; row < dofs.space().count; ++row) {
    const Index first = pattern.offsets[row];
    const Index length = pattern.offsets[row + 1] - first;
    for (Index k = 0; k < length; ++k) {
      const int column = pattern.columns[first + k];
      if (projectors[row] || projectors[column])
        project_block(projectors[row], projectors[column], row == column, n, &values[(first * n + k) * n], length * n);
    }
  }
}

std::vector<std::vector<double>> rigid_modes(const Dofs& dofs) {
  const int n = dofs.components();
  std::vector<Point> positions = node_coordinates(dofs.space());
  const std::vector<double> moves = dofs.deformation() ? dofs.deformation()() : std::vector<double>();
  for (std::size_t i = 0; i < moves.size(); ++i) positions[i / n][i % n] += moves[i];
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
      multiply_in_place(&slanted.projectors[i * n * n], n, &vector[first], 1);
}

}  // namespace lobatto
