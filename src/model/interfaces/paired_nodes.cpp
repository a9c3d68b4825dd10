#include "model/interfaces/paired_nodes.h"

#include "base/exchange.h"

namespace lobatto {

std::vector<std::int32_t> nodes_of_face(const Space& space, const Entity& face) {
  const Element& element = lagrange_element(space.mesh->blocks[face.block].shape, space.degree);
  const std::int32_t* of_cell = &space.cell_nodes[face.block][static_cast<std::size_t>(face.cell) * element.size()];
  std::vector<std::int32_t> nodes;
  for (const int node : element.closure(space.mesh->dimension - 1, face.index)) nodes.push_back(of_cell[node]);
  return nodes;
}

PairedNodes paired_nodes(const FacePairing& pairing, const Space& space) {
  const Communicator& communicator = space.mesh->communicator;
  PairedNodes nodes;
  for (const OuterFace& face : pairing.slaves()) nodes.slaves.push_back(nodes_of_face(space, face.entity));

  Mail<Entity> asked;
  for (const OuterFace& face : pairing.masters()) asked[face.rank].push_back(face.entity);
  Mail<std::int64_t> replies;
  for (const auto& [rank, faces] : exchange_mail(communicator, std::move(asked)))
    for (const Entity& face : faces)
      for (const std::int32_t node : nodes_of_face(space, face)) replies[rank].push_back(space.global_number(node));
  replies = exchange_mail(communicator, std::move(replies));

  std::map<int, int> used;
  for (const OuterFace& face : pairing.masters()) {
    const int count = lagrange_element(face.shape, space.degree).size();
    const auto first = replies[face.rank].begin() + used[face.rank];
    nodes.masters.emplace_back(first, first + count);
    used[face.rank] += count;
  }
  return nodes;
}

}  // namespace lobatto
