#include "physics/solid/mixed/pressure_space.h"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "basis/element.h"

namespace lobatto {
namespace {

constexpr std::int32_t no_material = std::numeric_limits<std::int32_t>::max();

/// Calls visit(block, index, material) for each entry of the cells' nodes whose material is wanted.
template <class Visit>
void for_each_cell_node(const Space& space, const MaterialMap& material_of, const std::function<bool(int)>& wanted,
                        const Visit& visit) {
  for (std::size_t block = 0; block < space.cell_nodes.size(); ++block) {
    const std::size_t size = lagrange_element(space.mesh->blocks[block].shape, space.degree).size();
    for (std::size_t cell = 0; cell < material_of[block].size(); ++cell)
      if (const int material = material_of[block][cell]; wanted(material))
        for (std::size_t index = cell * size; index < (cell + 1) * size; ++index) visit(block, index, material);
  }
}

/// [round][node]: the wanted materials around each node, on any rank, in ascending order. Collective.
std::vector<std::vector<std::int32_t>> materials_at_nodes(const Space& space, const MaterialMap& material_of,
                                                          const std::function<bool(int)>& wanted) {
  std::vector<std::vector<std::int32_t>> rounds;
  while (true) {
    std::vector<std::int32_t> next(space.count, no_material);
    for_each_cell_node(space, material_of, wanted, [&](std::size_t block, std::size_t index, int material) {
      const std::int32_t node = space.cell_nodes[block][index];
      if (rounds.empty() || material > rounds.back()[node]) next[node] = std::min(next[node], material);
    });
    combine_shared(space, std::span(next), Combine::min);
    if (space.mesh->communicator.all(std::ranges::count(next, no_material) == space.count)) return rounds;
    rounds.push_back(std::move(next));
  }
}

/// From the counts and the halo plan. Collective.
void number_globally(Space& space) {
  const Communicator& communicator = space.mesh->communicator;
  space.first_global = communicator.offset(space.owned_count);
  space.global_count = communicator.sum(std::int64_t{space.owned_count});
  std::vector<std::int64_t> globals(space.count, -1);
  std::iota(globals.begin(), globals.begin() + space.owned_count, space.first_global);
  combine_shared(space, std::span(globals), Combine::max);
  space.ghost_globals.assign(globals.begin() + space.owned_count, globals.end());
}

using SharedNodes = std::map<int, std::vector<std::int32_t>>;  ///< by rank

/// Calls add(node, list) for each node that is shared with a rank.
template <class Add>
void add_shared_nodes(const HaloPlan& halo, SharedNodes& shared, const Add& add) {
  for (std::size_t i = 0; i < halo.ranks.size(); ++i)
    for (int entry = halo.offsets[i]; entry < halo.offsets[i + 1]; ++entry)
      add(halo.nodes[entry], shared[halo.ranks[i]]);
}

HaloPlan plan_of(const SharedNodes& shared) {
  HaloPlan halo;
  for (const auto& [rank, nodes] : shared) {
    if (nodes.empty()) continue;
    halo.ranks.push_back(rank);
    halo.nodes.insert(halo.nodes.end(), nodes.begin(), nodes.end());
    halo.offsets.push_back(static_cast<int>(halo.nodes.size()));
  }
  return halo;
}

}  // namespace

MaterialSpace split_by_material(const Space& whole, const MaterialMap& material_of,
                                const std::function<bool(int material)>& wanted) {
  const auto rounds = materials_at_nodes(whole, material_of, wanted);
  MaterialSpace split;
  std::vector<std::int32_t> first{0};  // of each node's copies
  for (std::int32_t node = 0; node < whole.count; ++node) {
    for (const std::vector<std::int32_t>& round : rounds)
      if (round[node] != no_material) split.materials.push_back(round[node]);
    first.push_back(static_cast<std::int32_t>(split.materials.size()));
  }

  Space& space = split.space;
  space.mesh = whole.mesh;
  space.degree = whole.degree;
  space.owned_count = first[whole.owned_count];
  space.count = first.back();
  for (const std::vector<std::int32_t>& nodes : whole.cell_nodes) space.cell_nodes.emplace_back(nodes.size(), -1);
  for_each_cell_node(whole, material_of, wanted, [&](std::size_t block, std::size_t index, int material) {
    std::int32_t copy = first[whole.cell_nodes[block][index]];
    while (split.materials[copy] != material) ++copy;
    space.cell_nodes[block][index] = copy;
  });
  SharedNodes shared;
  add_shared_nodes(whole.halo, shared, [&](std::int32_t node, std::vector<std::int32_t>& list) {
    for (std::int32_t copy = first[node]; copy < first[node + 1]; ++copy) list.push_back(copy);
  });
  space.halo = plan_of(shared);
  number_globally(space);
  return split;
}

JoinedNodes joined_nodes(const Space& first, const Space& second) {
  return {first.owned_count, first.count, second.owned_count};
}

Space joined(const Space& first, const Space& second) {
  const JoinedNodes places = joined_nodes(first, second);
  Space space = first;
  space.owned_count += second.owned_count;
  space.count += second.count;
  for (std::vector<std::int32_t>& nodes : space.cell_nodes)
    for (std::int32_t& node : nodes) node = places.of_first(node);
  SharedNodes shared;
  add_shared_nodes(first.halo, shared, [&](std::int32_t node, auto& list) { list.push_back(places.of_first(node)); });
  add_shared_nodes(second.halo, shared, [&](std::int32_t node, auto& list) { list.push_back(places.of_second(node)); });
  space.halo = plan_of(shared);
  number_globally(space);
  return space;
}

}  // namespace lobatto
