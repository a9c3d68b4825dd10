#include "model/sampling/batch.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "mesh/groups.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto {
namespace {

/// A message that names an entity: either as a side of one cell, or as a member of the set.
struct SideClaim {
  GlobalName name;  ///< sorted
  int rank = 0;
  bool is_member = false;
  Entity entity;
};

struct CountedSide {
  Entity entity;
  int count = 0;  ///< the number of cells that contain the entity, over all ranks
};

/// Claims for the members, and for every side that may coincide with a member: the sides whose vertices all lie on this
/// rank's members, and the sides of cells on the partition boundary.
Mail<SideClaim> side_claims(const Mesh& mesh, int dimension, std::span<const Entity> members) {
  Mail<SideClaim> claims;
  const auto claim = [&](const Entity& entity, bool is_member) {
    const GlobalName name = sorted_name(global_corners(mesh, dimension, entity));
    claims[home_rank(name[0], mesh.communicator)].push_back({name, mesh.communicator.rank(), is_member, entity});
  };
  std::vector<bool> marks(mesh.global_vertices.size());
  for (const Entity& member : members) {
    claim(member, true);
    for (const std::int32_t corner : corners_of(mesh, dimension, member))
      if (corner != no_corner) marks[corner] = true;
  }
  for (int b = 0; b < std::ssize(mesh.blocks); ++b) {
    const CellBlock& block = mesh.blocks[b];
    const std::vector<SubEntity>& entities = reference_cell(block.shape).entities[dimension];
    for (int cell = 0; cell < block.count; ++cell) {
      const auto is_marked = [&, vertices = block.vertices_of(cell)](int corner) { return marks[vertices[corner]]; };
      for (int index = 0; index < std::ssize(entities); ++index)
        if (const std::vector<int>& corners = entities[index].vertices;
            cell < block.partition_boundary_count || std::all_of(corners.begin(), corners.end(), is_marked))
          claim({b, cell, index}, false);
    }
  }
  return claims;
}

/// The sides of this rank's cells that coincide with a member on any rank, ascending.
std::vector<CountedSide> find_sides(const Mesh& mesh, int dimension, std::span<const Entity> members) {
  if (mesh.communicator.all(members.empty())) return {};
  std::vector<SideClaim> claims = deliver(mesh.communicator, side_claims(mesh, dimension, members));
  std::sort(claims.begin(), claims.end(), [](const SideClaim& a, const SideClaim& b) {
    return std::tie(a.name, a.is_member) < std::tie(b.name, b.is_member);
  });
  Mail<CountedSide> found;
  for (auto first = claims.begin(); first != claims.end();) {
    const auto end =
        std::find_if(first, claims.end(), [&](const SideClaim& other) { return other.name != first->name; });
    const auto member = std::find_if(first, end, [](const SideClaim& other) { return other.is_member; });
    for (auto side = first; member != end && side != member; ++side)
      found[side->rank].push_back({side->entity, static_cast<int>(member - first)});
    first = end;
  }
  std::vector<CountedSide> sides = deliver(mesh.communicator, std::move(found));
  std::sort(sides.begin(), sides.end(), [](const CountedSide& a, const CountedSide& b) { return a.entity < b.entity; });
  return sides;
}

}  // namespace

ClosureNodes::ClosureNodes(const EntityKind& kind, const Space& space)
    : element_(&lagrange_element(kind.entity().shape, space.degree)),
      closure_(&lagrange_element(kind.cell_block().shape, space.degree).closure(kind.dimension, kind.index)),
      cell_nodes_(space.cell_nodes[kind.block].data()),
      stride_(lagrange_element(kind.cell_block().shape, space.degree).size()) {}

std::vector<Entity> members_with_dimension(std::span<const Group* const> groups, int dimension) {
  std::vector<const Group*> chosen(groups.begin(), groups.end());
  std::erase_if(chosen, [&](const Group* group) { return group->dimension != dimension; });
  return members_of(chosen);
}

std::vector<Batch> batches_of(const Mesh& mesh, int dimension, std::span<const Entity> members) {
  std::vector<std::vector<std::vector<int>>> cells(mesh.blocks.size());  // [block][index]
  for (const Entity& member : members) {
    std::vector<std::vector<int>>& of_block = cells[member.block];
    if (member.index >= std::ssize(of_block)) of_block.resize(member.index + 1);
    of_block[member.index].push_back(member.cell);
  }
  std::vector<Batch> batches;
  for (int block = 0; block < std::ssize(cells); ++block)
    for (int index = 0; index < std::ssize(cells[block]); ++index)
      if (!cells[block][index].empty())
        batches.push_back({{&mesh, block, dimension, index}, std::move(cells[block][index])});
  return batches;
}

std::vector<Batch> batches_of(const Mesh& mesh, std::span<const Group* const> groups) {
  std::vector<Batch> batches;
  for (int dimension = mesh.dimension; dimension >= 0; --dimension)
    for (Batch& batch : batches_of(mesh, dimension, members_with_dimension(groups, dimension)))
      batches.push_back(std::move(batch));
  return batches;
}

std::vector<Batch> cell_batches(const Mesh& mesh, const std::function<bool(int block, int cell)>& wanted) {
  std::vector<Batch> batches;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    Batch batch{cells_of(mesh, block), {}};
    batch.cells.resize(mesh.blocks[block].count);
    std::iota(batch.cells.begin(), batch.cells.end(), 0);
    if (wanted) std::erase_if(batch.cells, [&](int cell) { return !wanted(block, cell); });
    if (!batch.cells.empty()) batches.push_back(std::move(batch));
  }
  return batches;
}

std::vector<Batch> batches_from_all_sides(const Mesh& mesh, int dimension, std::span<const Entity> members) {
  if (dimension == mesh.dimension) return batches_of(mesh, dimension, members);
  std::map<int, std::vector<Entity>> by_count;
  for (const CountedSide& side : find_sides(mesh, dimension, members)) by_count[side.count].push_back(side.entity);
  std::vector<Batch> batches;
  for (const auto& [count, list] : by_count)
    for (Batch& batch : batches_of(mesh, dimension, list)) batches.emplace_back(std::move(batch)).sides = count;
  return batches;
}

}  // namespace lobatto
