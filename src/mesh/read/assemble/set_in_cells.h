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
  /// The entity, and all that lie on its rim.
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
  EntityBits middles = 0;  ///< it has their middle node, but they are not whole
  bool is_quadratic = false;
};

/// Where the entity's cell is, or would be, among those of one set.
std::size_t place_among(std::span<const CellInSet> cells, const Entity& entity);

/// This rank's, by set, block and cell. Collective.
std::vector<CellInSet> cells_in_sets(const Mesh& mesh, const MeshSlice& slice, const NodeDirectory& nodes,
                                     std::span<const OddMiddle> middles, const SpreadTopology& topology);

/// Sends each message to a rank that depends only on its `name`, where `settle` gets all that have one name, and may
/// change them. Returns this rank's messages as they were left, in any order. Collective.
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

/// The outer faces whose nodes a set has, less those that are plainly there by chance.
struct FacesOfSet {
  std::vector<Entity> faces;
  bool is_ambiguous = false;  ///< on any rank: some face may only lie between two others, on opposite sides of a cell
};

/// `faces` are all those outer faces, ascending. Collective.
FacesOfSet sift_faces(const Mesh& mesh, std::span<const CellInSet> cells, const std::vector<Entity>& faces);

/// The groups, yet without names, that hold a set's nodes; none if no cell has one. They have a fault if the set may
/// mean something else too. `source` is the group of cells whose nodes these may be, or null. Collective.
std::vector<Group> groups_of_set(const Mesh& mesh, const SpreadTopology& topology, std::span<const Entity> outer_faces,
                                 std::span<const CellInSet> cells, const Group* source, const std::string& name);

}  // namespace lobatto::slices
