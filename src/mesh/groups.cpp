#include "mesh/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace lobatto {

Error misplaced_middles(const Group& group, const Place& place, std::string_view use) {
  return input_error(
      place,
      fmt::format("the node set {} has mid-side nodes without the rest of their edges or faces, and those "
                  "cannot {}",
                  in_quotes(group.name), use),
      "Set `mesh.refine: 1`, which makes them vertices, or give the set whole edges and faces.");
}

std::vector<Entity> members_of(std::span<const Group* const> groups) {
  std::vector<Entity> members;
  for (const Group* group : groups) members.insert(members.end(), group->members.begin(), group->members.end());
  if (groups.size() > 1) std::stable_sort(members.begin(), members.end());
  members.erase(std::unique(members.begin(), members.end()), members.end());
  return members;
}

std::string label_of(const Group& group) { return group.name.empty() ? std::to_string(group.tag) : group.name; }

std::string_view kind_of_group(int dimension) {
  constexpr std::array<std::string_view, 4> names{"points", "curves", "surfaces", "volumes"};
  return names.at(dimension);
}

Group unread_group(std::string name, GroupOrigin origin, GroupFault fault) {
  origin.is_extra = origin.is_unread = true;
  return {std::move(name), 0, 0, false, {}, origin, std::move(fault)};
}

std::string_view word_for(GroupOrigin::Kind kind) {
  constexpr std::array<std::string_view, 5> words{"group", "block", "elementset", "sideset", "nodeset"};
  return words.at(static_cast<std::size_t>(kind));
}

}  // namespace lobatto
