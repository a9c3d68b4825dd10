#include "solvers/edges/auxiliary_spaces.h"

#include <cmath>
#include <utility>

#include "mesh/geometry/vectors.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

/// From each edge's tail to its head. The nodes' own coordinates would not do across a period.
std::vector<Point> edge_vectors(const Space& edges) {
  std::vector<Point> vectors(edges.count);
  for (std::size_t index = 0; index < edges.cell_nodes.size(); ++index) {
    const CellBlock& block = edges.mesh->blocks[index];
    std::vector<Segment> corners;
    const Element& geometry = lagrange_element(block.shape, block.order);
    for (const Segment& segment : nedelec_element(block.shape, 1).segments())
      corners.push_back({geometry.closure(0, segment.tail)[0], geometry.closure(0, segment.head)[0]});
    auto entry = edges.cell_nodes[index].begin();
    for (int cell = 0; cell < block.count; ++cell)
      for (auto [tail, head] : corners) {
        if (kernels::is_flipped(*entry)) std::swap(tail, head);
        vectors[kernels::node_of(*entry++)] =
            difference(block.coordinates_of(cell)[head], block.coordinates_of(cell)[tail]);
      }
  }
  return vectors;
}

/// The matrix from the nodes to the free edges with weight(edge, node, whether it is the head) at an edge's ends.
template <class Weight>
petsc::Matrix from_ends(const DiscreteGradient& gradient, const std::vector<int>& ends, const Weight& weight) {
  const Dofs& edges = *gradient.edges();
  const Space& nodes = gradient.nodes()->space();
  petsc::CompressedRows rows;
  rows.own_columns = nodes.owned_count;
  auto fixed = edges.fixed().begin();
  for (int edge = 0; edge < edges.owned_size(); ++edge) {
    std::array<std::pair<PetscInt, double>, 2> entries{};
    if (fixed != edges.fixed().end() && *fixed == edge) {
      ++fixed;
    } else {
      for (const int end : {0, 1})
        entries[end] = {nodes.global_number(ends[2 * edge + end]), weight(edge, ends[2 * edge + end], end == 1)};
    }
    if (entries[0].first > entries[1].first) std::swap(entries[0], entries[1]);
    if (entries[0].first == entries[1].first) entries[0].second += std::exchange(entries[1].second, 0);
    for (const auto& [column, value] : entries) {
      if (value == 0) continue;
      rows.columns.push_back(column);
      rows.values.push_back(value);
    }
    rows.offsets.push_back(static_cast<PetscInt>(rows.values.size()));
  }
  return petsc::copy_matrix(rows, edges.communicator());
}

}  // namespace

AuxiliarySpaces make_auxiliary_spaces(SparseRows matrix, const DiscreteGradient& gradient,
                                      std::optional<SparseRows> on_gradients) {
  const Dofs& nodes = *gradient.nodes();
  const Mesh& mesh = *nodes.space().mesh;
  petsc::require_index_range(nodes.global_size(), "vertices", mesh.communicator);
  AuxiliarySpaces spaces{petsc::copy_matrix(std::move(matrix), mesh.communicator), {}, {}, std::move(on_gradients)};
  if (spaces.on_gradients) raise_diagonal(*spaces.on_gradients);

  const std::vector<int> ends = gradient.ends().download();
  std::vector<char> is_fixed(nodes.size());
  for (const int node : nodes.fixed()) is_fixed[node] = 1;
  spaces.gradient = from_ends(gradient, ends, [&](int /*edge*/, int node, bool is_head) {
    return is_fixed[node] != 0 ? 0.0 : is_head ? 1.0 : -1.0;
  });

  const std::vector<Point> vectors = edge_vectors(gradient.edges()->space());
  const BoundingBox box = bounding_box(mesh);
  const double unit = length_of(difference(box.upper, box.lower));
  for (int axis = 0; axis < 3; ++axis)
    spaces.components[axis] = from_ends(gradient, ends, [&](int edge, int /*node*/, bool /*is_head*/) {
      const bool is_rounding = std::abs(vectors[edge][axis]) < 1e-10 * length_of(vectors[edge]);
      return is_rounding ? 0 : vectors[edge][axis] / (2 * unit);
    });
  return spaces;
}

void raise_diagonal(SparseRows& matrix) {
  for (std::int64_t row = 0; row < matrix.rows(); ++row)
    for (std::int64_t k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
      if (matrix.columns[k] == matrix.first_row + row) matrix.values[k] *= 1 + 1e-10;
}

}  // namespace lobatto
