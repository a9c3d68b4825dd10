#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// The nodes that this rank has in common with each other rank. Both sides list them in the same order.
struct HaloPlan {
  std::vector<int> ranks;           ///< ascending
  std::vector<int> offsets{0};      ///< into `nodes`; one more than `ranks`
  std::vector<std::int32_t> nodes;  ///< a node appears once for each other rank that has it

  /// How many of `nodes` are listed for ranks below this one.
  int entries_below(int rank) const;
};

/// The nodes of the continuous Lagrange space of one degree. A rank has every node of its cells, in three runs: nodes
/// inside cells, other nodes that it owns, and nodes that another rank owns. Within a run, nodes follow the cells.
/// The lowest rank that has a node owns it. Periodic partners are one node, so a cell that spans a period has some
/// nodes more than once.
struct Space {
  const Mesh* mesh = nullptr;
  int degree = 1;
  std::int32_t interior_count = 0;  ///< nodes below this belong to one cell and to none of its faces
  std::int32_t owned_count = 0;     ///< interior ones included
  std::int32_t count = 0;
  std::int64_t global_count = 0;
  std::int64_t first_global = 0;                      ///< owned node n has the global number first_global + n
  std::vector<std::int64_t> ghost_globals;            ///< the global numbers of the nodes from owned_count on
  std::vector<std::vector<std::int32_t>> cell_nodes;  ///< [block][cell][node of lagrange_element(shape, degree)]
  HaloPlan halo;

  std::int64_t global_number(std::int32_t node) const {
    return node < owned_count ? first_global + node : ghost_globals[node - owned_count];
  }
};

/// Collective. The mesh must outlive the space.
Space make_space(const Mesh& mesh, int degree);

enum class Combine { sum, max, min };

/// Gives every copy of a shared node the same combination of all its copies. `values` is [node][component], on the
/// host; T is double, std::int32_t or std::int64_t. Sums are taken by ascending rank. Collective.
template <class T>
void combine_shared(const Space& space, std::span<T> values, Combine how, int components = 1);

/// Where each node lies; a periodic one, where the first of this rank's cells to have it puts it.
std::vector<Point> node_coordinates(const Space& space);

}  // namespace lobatto
