#include "mesh/topology/entity_matcher.h"

#include <algorithm>
#include <bit>

namespace lobatto {

EntityMatcher::EntityMatcher(const Topology& topology, const Lists& entities)
    : topology_(&topology), fans_(std::make_shared<std::vector<Fans>>(entities.size())) {
  for (std::size_t block = 0; block < entities.size(); ++block)
    for (int index = 0; index < std::ssize(entities[block]); ++index)
      for (const int corner : entities[block][index]) {
        Fan& fan = (*fans_)[block][corner];
        Fan::Member member{index, {most_cell_vertices, most_cell_vertices, most_cell_vertices}};
        std::ranges::remove_copy(entities[block][index], member.others.begin(), corner);
        const unsigned others = (1U << member.others[0] | 1U << member.others[1] | 1U << member.others[2]) & 0xff;
        for (unsigned set = 0; set < fan.within.size(); ++set)
          fan.within[set] |= (set & others) == others ? 1U << fan.members.size() : 0;
        fan.members.push_back(member);
        most_at_corner_ = std::max(most_at_corner_, fan.members.size());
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
  const Fans* fans = fans_->data();
  std::array<std::int32_t, most_cell_vertices + 1> numbers{};
  numbers.back() = no_corner;
  topology_->for_each_cell_at(vertex, [&](const Entity& at, std::span<const std::int32_t> vertices) {
    unsigned higher = 0;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      numbers[i] = vertices[i];
      higher |= static_cast<unsigned>(vertices[i] > vertex) << i;
    }
    const Fan& fan = fans[at.block][at.index];
    for (unsigned left = fan.within[higher]; left != 0; left &= left - 1) {
      const auto& [index, others] = fan.members[std::countr_zero(left)];
      const std::int32_t a = numbers[others[0]], b = numbers[others[1]], c = numbers[others[2]];
      const std::int32_t low = std::min(a, b), high = std::max(a, b);
      *next++ = {{vertex, std::min(low, c), std::max(low, std::min(high, c)), std::max(high, c)},
                 {at.block, at.cell, index}};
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
