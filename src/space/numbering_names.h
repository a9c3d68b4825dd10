#pragma once

#include <span>
#include <vector>

#include "mesh/topology/node_layout.h"
#include "mesh/topology/rendezvous.h"
#include "space/split_space.h"

namespace lobatto {

/// Vertices, edges and faces under names that hold on every rank, each with its nodes in the order that its name
/// implies. Those with the same name therefore list the same nodes.
class NamedEntities {
 public:
  /// Starts with the periodic ones, under their aliases.
  NamedEntities(const Space& space, const std::vector<NodeLayout>& layouts, Periods periods = Periods::joined);

  /// `vertices` are numbers for entity.vertices. Does nothing if the entity's nodes are listed already.
  void add(const EntityNodes& entity, const GlobalName& vertices, const std::int32_t* cell_nodes);

  const std::vector<GlobalName>& names() const { return names_; }
  std::span<const std::int32_t> nodes(std::int32_t entity) const {
    return std::span(nodes_).subspan(offsets_[entity], offsets_[entity + 1] - offsets_[entity]);
  }

 private:
  std::vector<bool> listed_;  ///< [node]
  std::vector<GlobalName> names_;
  std::vector<std::size_t> offsets_{0};
  std::vector<std::int32_t> nodes_;
};

}  // namespace lobatto
