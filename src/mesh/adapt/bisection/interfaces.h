#pragma once

#include <map>
#include <vector>

#include "mesh/topology/rendezvous.h"
#include "mesh/topology/topology.h"

namespace lobatto {

/// The edges and faces that must be cut like others: like their copies on other ranks, and their periodic partners.
class Interfaces {
 public:
  struct Interface {
    Corners vertices;  ///< in an order that matches the partners'
    std::vector<Match> partners{};
  };

  /// Collective.
  explicit Interfaces(const Mesh& mesh);

  const std::vector<Interface>& all() const { return all_; }

  /// If not, the vertex is on none of them.
  bool may_have(std::int32_t vertex) const { return is_on_border_[vertex]; }

  /// The index of the one with these vertices, which ascend; -1 if there is none.
  int find(const Corners& vertices) const;

 private:
  void add(const Corners& vertices, const GlobalName& numbers, std::vector<GlobalName>& names);
  void add_shared(const Mesh& mesh, int dimension, std::vector<GlobalName>& names);

  std::vector<bool> is_on_border_;  ///< [vertex]: it is shared or periodic
  std::vector<Interface> all_;
  std::map<Corners, int> indices_;
};

}  // namespace lobatto
