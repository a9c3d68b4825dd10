#include "problem/sampling/batch.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "mesh/groups.h"

namespace lobatto {
namespace {

/// An entity's global vertices, sorted; -1 fills the rest.
using EntityKey = std::array<std::int64_t, 4>;

EntityKey key_of(const Mesh& mesh, int dimension, const Entity& entity) {
  const std::span<const std::int32_t> vertices = mesh.blocks[entity.block].vertices_of(entity.cell);
  const std::vector<int>& corners = sub_entity(mesh, dimension, entity).vertices;
  EntityKey key{-1, -1, -1, -1};
  std::transform(corners.begin(), corners.end(), key.begin(),
                 [&](int corner) { return mesh.global_vertices[vertices[corner]]; });
  std::sort(key.begin(), key.end());
  return key;
}

/// The keys of the members: first those of every rank that may be shared, in one order on all ranks, then the rest of
/// this rank's.
struct WantedKeys {
  std::map<EntityKey, int> numbers;
  std::size_t shared_count = 0;
};

WantedKeys wanted_keys(const Mesh& mesh, int dimension, std::span<const Entity> members) {
  std::string on_rim;
  for (const Entity& member : members) {
    if (member.cell >= mesh.blocks[member.block].rim_count) continue;
    const EntityKey key = key_of(mesh, dimension, member);
    on_rim.append(reinterpret_cast<const char*>(key.data()), sizeof key);
  }
  WantedKeys wanted;
  const auto add = [&](const EntityKey& key) { wanted.numbers.try_emplace(key, wanted.numbers.size()); };
  for (const std::string& bytes : mesh.communicator.gather(on_rim)) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(EntityKey)) {
      EntityKey key{};
      std::memcpy(key.data(), &bytes[at], sizeof key);
      add(key);
    }
  }
  wanted.shared_count = wanted.numbers.size();
  for (const Entity& member : members) add(key_of(mesh, dimension, member));
  return wanted;
}

/// By local vertex: whether some wanted entity has it.
std::vector<bool> wanted_vertices(const Mesh& mesh, const WantedKeys& wanted) {
  std::vector<std::int64_t> globals;
  for (const auto& entry : wanted.numbers) globals.insert(globals.end(), entry.first.begin(), entry.first.end());
  std::sort(globals.begin(), globals.end());
  std::vector<bool> marks;
  for (const std::int64_t vertex : mesh.global_vertices)
    marks.push_back(std::binary_search(globals.begin(), globals.end(), vertex));
  return marks;
}

/// This rank's views of the wanted entities, each with the entity's number.
std::vector<std::pair<Entity, int>> find_sides(const Mesh& mesh, int dimension, const WantedKeys& wanted) {
  const std::vector<bool> marks = wanted_vertices(mesh, wanted);
  std::vector<std::pair<Entity, int>> sides;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const ReferenceCell& reference = reference_cell(mesh.blocks[block].shape);
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      const std::span<const std::int32_t> vertices = mesh.blocks[block].vertices_of(cell);
      for (int index = 0; index < std::ssize(reference.entities[dimension]); ++index) {
        const std::vector<int>& corners = reference.entities[dimension][index].vertices;
        if (!std::all_of(corners.begin(), corners.end(), [&](int corner) { return marks[vertices[corner]]; })) continue;
        const Entity side{block, cell, index};
        const auto found = wanted.numbers.find(key_of(mesh, dimension, side));
        if (found != wanted.numbers.end()) sides.emplace_back(side, found->second);
      }
    }
  }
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
  std::map<std::pair<int, int>, std::vector<int>> cells;
  for (const Entity& member : members) cells[{member.block, member.index}].push_back(member.cell);
  std::vector<Batch> batches;
  batches.reserve(cells.size());
  for (auto& [kind, list] : cells) batches.push_back({{&mesh, kind.first, dimension, kind.second}, std::move(list)});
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
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
      if (!wanted || wanted(block, cell)) batch.cells.push_back(cell);
    if (!batch.cells.empty()) batches.push_back(std::move(batch));
  }
  return batches;
}

std::vector<Batch> batches_from_all_sides(const Mesh& mesh, int dimension, std::span<const Entity> members) {
  if (dimension == mesh.dimension) return batches_of(mesh, dimension, members);
  const WantedKeys wanted = wanted_keys(mesh, dimension, members);
  const std::vector<std::pair<Entity, int>> sides = find_sides(mesh, dimension, wanted);
  std::vector<std::int32_t> counts(wanted.numbers.size());
  for (const auto& side : sides) ++counts[side.second];
  mesh.communicator.reduce(std::span(counts).first(wanted.shared_count), MPI_SUM);

  std::map<int, std::vector<Entity>> by_count;
  for (const auto& [side, number] : sides) by_count[counts[number]].push_back(side);
  std::vector<Batch> batches;
  for (const auto& [count, list] : by_count)
    for (Batch& batch : batches_of(mesh, dimension, list)) batches.emplace_back(std::move(batch)).sides = count;
  return batches;
}

}  // namespace lobatto
