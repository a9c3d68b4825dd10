#include "mesh/check/touch/curved_joints.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "mesh/check/touch/cell_gauge.h"
#include "mesh/geometry/vectors.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto::touch {
namespace {

/// A node inside an edge or face, as one cell has it.
struct JointNode {
  GlobalName vertices{-1, -1, -1, -1};  ///< of that edge or face, ascending
  int order = 0;
  double signature = 0;  ///< identifies the node within it; the same from every cell
  std::int64_t source_id = 0;
  Point at{};
  double span = 0;  ///< the distance to the furthest of the vertices
  int rank = 0;
  int block = 0;
  std::size_t entry = 0;  ///< in CellBlock::coordinates

  bool is_copy_of(const JointNode& other) const {
    return vertices == other.vertices && order == other.order && std::abs(signature - other.signature) < 1e-9;
  }
};

/// Nothing for a vertex, or unless all the vertices that the node lies between are merged ones.
std::optional<JointNode> joint_node(const Mesh& mesh, const CellGauge& gauge, const Entity& cell, int node,
                                    const std::vector<bool>& is_merged) {
  const CellBlock& block = mesh.blocks[cell.block];
  const std::span<const Point> nodes = block.coordinates_of(cell.cell);
  const std::span<const std::int32_t> vertices = block.vertices_of(cell.cell);
  JointNode joint{.order = block.order,
                  .source_id = block.source_ids[cell.cell],
                  .at = nodes[node],
                  .rank = mesh.communicator.rank(),
                  .block = cell.block,
                  .entry = cell.cell * nodes.size() + node};
  std::vector<std::pair<std::int64_t, double>> shares;
  for (int vertex = 0; vertex < std::ssize(vertices); ++vertex) {
    const double weight = gauge.weights_of(node)[vertex];
    if (weight <= least_weight) continue;
    if (!is_merged[vertices[vertex]]) return {};
    shares.emplace_back(mesh.global_vertices[vertices[vertex]], weight);
    joint.span = std::max(joint.span, length_of(difference(nodes[gauge.node_of(vertex)], joint.at)));
  }
  if (shares.size() < 2 || shares.size() > joint.vertices.size()) return {};
  std::sort(shares.begin(), shares.end());
  constexpr std::array<double, 4> incommensurate{0, 1, 2.718281828, 7.389056099};
  for (std::size_t i = 0; i < shares.size(); ++i) {
    joint.vertices[i] = shares[i].first;
    joint.signature += incommensurate[i] * shares[i].second;
  }
  return joint;
}

/// All ranks' nodes on joints, with the copies of each together on one rank.
std::vector<JointNode> gather_joint_nodes(const Mesh& mesh, const std::vector<bool>& is_merged) {
  Mail<JointNode> mail;
  for (int index = 0; index < std::ssize(mesh.blocks); ++index) {
    const CellBlock& block = mesh.blocks[index];
    const CellGauge gauge(block);
    for (int cell = 0; cell < block.count && block.order > 1; ++cell) {
      const std::span<const std::int32_t> vertices = block.vertices_of(cell);
      if (std::none_of(vertices.begin(), vertices.end(), [&](std::int32_t vertex) { return is_merged[vertex]; }))
        continue;
      for (int node = 0; node < std::ssize(block.coordinates_of(cell)); ++node)
        if (const std::optional<JointNode> joint = joint_node(mesh, gauge, {index, cell}, node, is_merged))
          mail[home_rank(joint->vertices[0], mesh.communicator)].push_back(*joint);
    }
  }
  std::vector<JointNode> nodes = deliver(mesh.communicator, std::move(mail));
  std::sort(nodes.begin(), nodes.end(), [](const JointNode& a, const JointNode& b) {
    return std::tie(a.vertices, a.order, a.signature) < std::tie(b.vertices, b.order, b.signature);
  });
  return nodes;
}

}  // namespace

std::vector<Point> close_curved_joints(Mesh& mesh, const std::vector<bool>& is_merged) {
  constexpr double furthest_move = 0.1;  // of the span; beyond it, the two cells enclose a void that may be meant
  const std::vector<JointNode> nodes = gather_joint_nodes(mesh, is_merged);
  std::vector<Point> unlike;
  Mail<JointNode> moved;
  for (auto first = nodes.begin(), end = first; first != nodes.end(); first = end) {
    end = std::find_if(first, nodes.end(), [&](const JointNode& node) { return !node.is_copy_of(*first); });
    const JointNode& kept = *std::min_element(first, end, [](const JointNode& a, const JointNode& b) {
      return std::tie(a.source_id, a.at) < std::tie(b.source_id, b.at);
    });
    const auto is_far = [&](const JointNode& node) {
      return length_of(difference(node.at, kept.at)) > furthest_move * kept.span;
    };
    if (std::any_of(first, end, is_far)) unlike.push_back(kept.at);
    for (auto node = first; node != end; ++node)
      if (node->at != kept.at) moved[node->rank].emplace_back(*node).at = kept.at;
  }
  for (const JointNode& node : deliver(mesh.communicator, std::move(moved)))
    mesh.blocks[node.block].coordinates[node.entry] = node.at;
  return unlike;
}

}  // namespace lobatto::touch
