#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "mesh/topology/topology.h"

namespace lobatto {

/// A vertex, edge or face, as one of its cells has it.
struct EntityUse {
  Corners corners{};  ///< ascending
  Entity entity;      ///< whose index is into the matcher's list for the block
  int first = 0;      ///< the index of the first use of the same entity; its own if it is that one
};

/// Finds which cells share an entity, one vertex at a time. An entity belongs to its lowest vertex, so threads that
/// take different vertices never meet the same one. Each thread needs its own copy of the matcher.
class EntityMatcher {
 public:
  /// [block][entity]: the vertices in the reference cell of each entity to match, at most 4.
  using Lists = std::vector<std::vector<std::vector<int>>>;

  /// The topology must outlive it.
  EntityMatcher(const Topology& topology, const Lists& entities);

  /// The uses of the entities whose lowest vertex this is, in the order of their cells. They last until the next call.
  std::span<const EntityUse> uses_at(std::int32_t vertex);

 private:
  static constexpr int most_cell_vertices = 8;
  /// The entities at one vertex of a reference cell.
  struct Fan {
    struct Member {
      int index = 0;
      std::array<int, 3> others{};  ///< its other vertices, and then most_cell_vertices
    };
    std::vector<Member> members;  ///< at most 16
    /// [a bit for each vertex of the cell]: a bit for each member whose other vertices are all among those.
    std::array<std::uint16_t, 1 << most_cell_vertices> within{};
  };
  using Fans = std::array<Fan, most_cell_vertices>;

  int list_uses(std::int32_t vertex);
  void find_firsts(int count);

  const Topology* topology_;
  std::shared_ptr<std::vector<Fans>> fans_;  ///< [block][vertex]
  std::size_t most_at_corner_ = 0;
  std::vector<EntityUse> uses_;
  std::vector<int> slots_;  ///< a hash table of indices into `uses_`
};

}  // namespace lobatto
