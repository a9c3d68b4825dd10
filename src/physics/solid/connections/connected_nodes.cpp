#include "physics/solid/connections/connected_nodes.h"

#include <algorithm>

#include "base/large_vector.h"
#include "mesh/geometry/vectors.h"
#include "physics/solid/rigid_modes.h"
#include "space/hanging_nodes.h"

namespace lobatto {

ConnectedNodes::ConnectedNodes(const Space& on, std::span<const Restraint> supports)
    : space(on), positions(node_coordinates(on)), is_connected_(on.count) {
  for (const Restraint& restraint : supports) restraints_[restraint.node].push_back(restraint);
}

std::span<const Restraint> ConnectedNodes::restraints_of(int node) const {
  const auto found = restraints_.find(node);
  return found == restraints_.end() ? std::span<const Restraint>() : found->second;
}

std::vector<Restraint> ConnectedNodes::all_restraints() const {
  std::vector<Restraint> all;
  for (const auto& [node, restraints] : restraints_) all.insert(all.end(), restraints.begin(), restraints.end());
  return all;
}

void ConnectedNodes::replace(int node, std::vector<Restraint> restraints) {
  Jacobian held;
  for (const Restraint& restraint : restraints) held.tangents.at(held.dimension++) = restraint.direction;
  const std::array<Point, 3> duals = held.inverse();
  for (std::size_t i = 0; i < restraints.size(); ++i) restraints[i].dual = duals.at(i);
  restraints_[node] = std::move(restraints);
  is_connected_[node] = true;
}

LinkTerm ConnectedNodes::follow(int node, std::vector<Restraint> kept, std::span<const Point> free) {
  const int dimension = space.mesh->dimension;
  std::vector<Point> taken(free.begin(), free.end());
  for (const Restraint& restraint : kept) taken.push_back(unit_vector(square_to(restraint.direction, taken)));
  LinkTerm projection{space.global_number(node), space.global_number(node), 1, taken.size() > 0};
  while (std::ssize(taken) < dimension) {
    const auto axis = std::ranges::max_element(std::span(coordinate_axes).first(dimension), {},
                                               [&](const Point& one) { return length_of(square_to(one, taken)); });
    const Point direction = taken.emplace_back(unit_vector(square_to(*axis, taken)));
    kept.push_back({.node = node, .entry = Restraint::of_link, .direction = direction});
    for (int k = 0; k < 9; ++k) projection.block[k] += direction[k / 3] * direction[k % 3];
  }
  replace(node, std::move(kept));
  return projection;
}

LinkTerm outer_term(std::int64_t slave, std::int64_t master, const Point& left, const Point& right) {
  LinkTerm term{slave, master, 1, true};
  for (int k = 0; k < 9; ++k) term.block[k] = left[k / 3] * right[k % 3];
  return term;
}

Point square_to(Point vector, std::span<const Point> others) {
  for (const Point& other : others) vector = plus_scaled(vector, -dot(vector, other), other);
  return vector;
}

std::vector<int> nodes_on(std::span<const Batch> faces, const Space& space) {
  std::vector<std::int32_t> marks(space.count);
  for (const Batch& batch : faces) {
    const ClosureNodes nodes(batch, space);
    for (const int cell : batch.cells)
      for (int node = 0; node < nodes.size(); ++node) marks[nodes(cell, node)] = 1;
  }
  combine_shared(space, std::span(marks), Combine::max);
  const std::vector<bool> hangs = HangingNodes::flags(space);
  return indices_where(space.count, [&](int node) { return marks[node] != 0 && !hangs[node]; });
}

std::vector<std::int64_t> numbers_in(const Space& other, const Space& space) {
  std::vector<std::int64_t> numbers(space.count, -1);
  for (std::size_t block = 0; block < space.cell_nodes.size(); ++block)
    for (std::size_t place = 0; place < space.cell_nodes[block].size(); ++place)
      numbers[space.cell_nodes[block][place]] = other.global_number(other.cell_nodes[block][place]);
  return numbers;
}

}  // namespace lobatto
