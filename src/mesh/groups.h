#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// The groups that a user means by `name`, a name or a number, among those of dimension `lowest` to `highest`. A name
/// wins over a tag, and then the highest dimension wins. There are several if the file gives one name to several tags.
/// Every rank gets the same answer without communicating.
std::vector<const Group*> matching_groups(const Mesh& mesh, std::string_view name, int lowest, int highest);

/// The same, but throws an input error at `place` if there is none.
std::vector<const Group*> find_groups(const Mesh& mesh, std::string_view name, const Place& place, int lowest,
                                      int highest);

inline std::vector<const Group*> find_groups(const Mesh& mesh, std::string_view name, const Place& place,
                                             int dimension) {
  return find_groups(mesh, name, place, dimension, dimension);
}

/// This rank's members of any of these groups, which have one dimension: ascending, and each once.
std::vector<Entity> members_of(std::span<const Group* const> groups);

/// The group's name, or else its number.
std::string label_of(const Group& group);

/// "points", "curves", "surfaces" or "volumes".
std::string_view kind_of_group(int dimension);

}  // namespace lobatto
