#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "operators/sparse/distributed_matrix.h"
#include "space/space.h"

namespace lobatto {

/// One master's share in the value of one slave. Nodes are named by their global numbers.
struct LinkTerm {
  std::int64_t slave = 0;
  std::int64_t master = 0;
  double weight = 1;
  bool has_block = false;         ///< without one, each component follows the same component of the master
  std::array<double, 9> block{};  ///< [component of the slave][component of the master], 3 by 3; times `weight`

  double entry(int row, int column) const {
    if (has_block) return weight * block[3 * row + column];
    return row == column ? weight : 0;
  }
};

/// Who owns the nodes of a space.
class NodeOwners {
 public:
  /// Collective.
  explicit NodeOwners(const Space& space);

  OwnedEntry operator()(std::int64_t node) const;

 private:
  std::vector<std::int64_t> firsts_;  ///< [rank]
};

/// The term by which `outer`'s slave follows `inner`'s master, where the master of the one is the slave of the other.
LinkTerm chained(const LinkTerm& outer, const LinkTerm& inner);

/// Sends terms to the owners of their slaves. There they are sorted by slave and then by master, and summed. Those that
/// are only rounding are left out. Collective.
std::vector<LinkTerm> summed_at_owners(const Space& space, std::vector<LinkTerm> terms);

/// Of terms that ascend by slave.
std::span<const LinkTerm> terms_of_slave(std::span<const LinkTerm> terms, std::int64_t slave);

}  // namespace lobatto
