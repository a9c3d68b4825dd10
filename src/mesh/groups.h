#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// The groups that a user means by `name`, a name or a number, among those of dimension `lowest` to `highest`. A name
/// wins over a tag, and then the highest dimension wins. There are several if the file gives one name to several tags,
/// or to a set in each instance. Every rank gets the same answer without communicating.
std::vector<const Group*> matching_groups(const Mesh& mesh, std::string_view name, int lowest, int highest);

/// The same, but throws an input error at `place` if there is none, or one that cannot be used.
std::vector<const Group*> find_groups(const Mesh& mesh, std::string_view name, const Place& place, int lowest,
                                      int highest);

inline std::vector<const Group*> find_groups(const Mesh& mesh, std::string_view name, const Place& place,
                                             int dimension) {
  return find_groups(mesh, name, place, dimension, dimension);
}

/// The groups, of any dimension, that a Dirichlet condition on `name` applies to. If `name` matches both cells and
/// entities of a lower dimension, it means the latter. Some groups may have only mid-side nodes. Throws as
/// find_groups() does.
std::vector<const Group*> find_held_groups(const Mesh& mesh, std::string_view name, const Place& place);

/// The error for a group of mid-side nodes that is put to a `use` which needs whole entities, such as "take a load".
Error misplaced_middles(const Group& group, const Place& place, std::string_view use);

/// The group's dimension, or 0 if it has only the mid-side nodes of its members.
inline int held_dimension(const Group& group) { return group.origin.holds_middles ? 0 : group.dimension; }

/// This rank's members of any of these groups, which have one dimension: ascending, and each once.
std::vector<Entity> members_of(std::span<const Group* const> groups);

/// The group's name, or else its number.
std::string label_of(const Group& group);

/// "points", "curves", "surfaces" or "volumes".
std::string_view kind_of_group(int dimension);

/// "block", "elementset", "sideset" or "nodeset": with an underscore and an ID, it names a set of an Exodus II file.
std::string_view word_for(GroupOrigin::Kind kind);

/// Stands in for a set that holds nothing which can be used, so that a case which names it is told why.
Group unread_group(std::string name, GroupOrigin origin, GroupFault fault);

}  // namespace lobatto
