#include "mesh/topology/entity_matcher.h"

#include <algorithm>
#include <bit>

namespace lobatto {

EntityMatcher::EntityMatcher(const Topology& topology, const Lists& entities)
    : topology_(&topology), at_corners_(entities.size()) {
  for (std::size_t block = 0; block < entities.size(); ++block)
    for (int index = 0; index < std::ssize(entities[block]); ++index)
      for (const int corner : entities[block][index]) {
        Neighbours entity{index, {most_cell_vertices, most_cell_vertices, most_cell_vertices}};
        std::ranges::remove_copy(entities[block][index], entity.others.begin(), corner);
        at_corners_[block][corner].push_back(entity);
        most_at_corner_ = std::max(most_at_corner_, at_corners_[block][corner].size());
      }
}

std::span<const EntityUse> EntityMatcher::uses_at(std::int32_t vertex) {
  const int count = list_uses(vertex);
  find_firsts(count);
  return std::span(uses_).first(count);
}

int EntityMatcher::list_uses(std::int32_t vertex) {
  const std::size_t room = topology_->cell_count_at(vertex) * most_at_corner_;
  if (uses_.size() < room) uses_.resize(room);
  EntityUse* next = uses_.data();
  topology_->for_each_cell_at(vertex, [&](const Entity& at, const std::int32_t* vertices) {
    for (const Neighbours& entity : at_corners_[at.block][at.index]) {
      const auto other = [&](int i) {
        return entity.others[i] < most_cell_vertices ? vertices[entity.others[i]] : no_corner;
      };
      const std::int32_t a = other(0), b = other(1), c = other(2), low = std::min(a, b), high = std::max(a, b);
      const std::int32_t least = std::min(low, c);
      // Every entity is written and only some are kept, since a branch here could not be predicted.
      *next = {{vertex, least, std::max(low, std::min(high, c)), std::max(high, c)}, {at.block, at.cell, entity.index}};
      next += least > vertex ? 1 : 0;
    }
  });
  return static_cast<int>(next - uses_.data());
}

void EntityMatcher::find_firsts(int count) {
  const int bits = std::bit_width(static_cast<unsigned>(count)) + 2;
  const std::size_t mask = (std::size_t{1} << bits) - 1;
  slots_.assign(mask + 1, -1);
  const auto differ = [](const Corners& a, const Corners& b) {
    return ((a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])) != 0;
  };
  for (int use = 0; use < count; ++use) {
    const Corners& corners = uses_[use].corners;
    const std::uint64_t hash =
        corners[1] * 0x9e3779b97f4a7c15 + corners[2] * 0xd6e8feb86659fd93 + corners[3] * 0xc2b2ae3d27d4eb4f;
    for (std::size_t slot = hash >> (64 - bits);; slot = (slot + 1) & mask) {
      // An empty slot holds -1, which is the greatest of all without its sign.
      const auto first = static_cast<int>(std::min<unsigned>(slots_[slot], use));
      if (differ(uses_[first].corners, corners)) continue;
      slots_[slot] = uses_[use].first = first;
      break;
    }
  }
}

}  // namespace lobatto
