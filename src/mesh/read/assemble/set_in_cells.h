// A node set as the cells see it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "mesh/read/assemble/steps.h"

namespace lobatto::slices {

/// A bit for each vertex, edge and face of a cell, and for the cell itself.
using EntityBits = std::uint32_t;

/// Which bit is which, for cells of one shape.
class EntitySlots {
 public:
  static const EntitySlots& of(Shape shape);
  explicit EntitySlots(Shape shape);

  EntityBits bit(int dimension, int index) const { return EntityBits{1} << (first_[dimension] + index); }
  EntityBits all_of(int dimension) const { return bit(dimension, count(dimension)) - bit(dimension, 0); }
  int count(int dimension) const { return first_[dimension + 1] - first_[dimension]; }
  /// The entity, and the entities on its boundary.
  EntityBits closure(int dimension, int index) const { return closures_[first_[dimension] + index]; }
  /// The entity that has these vertices and no others; 0 if there is none.
  EntityBits entity_with(EntityBits vertices) const;
  /// The entities that have all their vertices among `vertices`, and have none of `gaps` in their closure.
  EntityBits whole_entities(EntityBits vertices, EntityBits gaps) const;

 private:
  std::array<int, 5> first_{};
  std::vector<EntityBits> closures_;
};

/// A cell that has a node of a set.
struct CellInSet {
  int set = 0;
  int block = 0;
  int cell = 0;
  EntityBits whole = 0;    ///< the set has all their nodes
  EntityBits middles = 0;  ///< the set has their mid-side or centre node, but not all the others
  bool is_quadratic = false;
};

/// The index of the entity's cell among the cells of one set, or where it would be inserted.
std::size_t index_among(std::span<const CellInSet> cells, const Entity& entity);

/// This rank's, by set, block and cell. Collective.
std::vector<CellInSet> cells_in_sets(const Mesh& mesh, const MeshSlice& slice, const NodeDirectory& nodes,
                                     std::span<const OddMiddle> middles, const DistributedTopology& topology);

/// Brings all messages with the same `name` together on one rank, where `settle` may change them. Returns this rank's
/// messages as `settle` left them, in any order. Collective.
template <class Message, class Settle>
std::vector<Message> meet_by_name(const Communicator& communicator, const std::vector<Message>& messages,
                                  const Settle& settle) {
  Mail<Message> mail;
  for (const Message& message : messages) mail[home_rank(message.name[0], communicator)].push_back(message);
  mail = exchange_mail(communicator, std::move(mail));
  std::vector<Message*> sorted;
  for (auto& entry : mail)
    for (Message& message : entry.second) sorted.push_back(&message);
  std::sort(sorted.begin(), sorted.end(), [](const Message* a, const Message* b) { return a->name < b->name; });
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end =
        std::find_if(first, sorted.end(), [&](const Message* other) { return other->name != (*first)->name; });
    settle(std::span<Message* const>(first, end));
    first = end;
  }
  return deliver(communicator, std::move(mail));
}

/// The outer faces whose nodes are all in a set, without those that are clearly included by accident.
struct FacesOfSet {
  std::vector<Entity> faces;
  bool is_ambiguous = false;  ///< on any rank: a face may be included only because it joins two opposite ones
};

/// `faces` are all those outer faces, ascending. Collective.
FacesOfSet sift_faces(const Mesh& mesh, std::span<const CellInSet> cells, const std::vector<Entity>& faces);

/// The unnamed groups that together have a set's nodes; none if no cell has any. They get a fault if the set is
/// ambiguous. `source` is the group of cells that the set may have been made from, or null. Collective.
std::vector<Group> groups_of_set(const Mesh& mesh, const DistributedTopology& topology,
                                 std::span<const Entity> outer_faces, std::span<const CellInSet> cells,
                                 const Group* source, const std::string& name);

}  // namespace lobatto::slices
