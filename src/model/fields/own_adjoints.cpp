#include "model/fields/own_adjoints.h"

#include <algorithm>

#include "model/sampling/named_groups.h"

namespace lobatto {
namespace {

bool are_all(bool reported, const ReportEntry& report, const Mesh& mesh, std::span<const EntityList> lists) {
  const std::vector<const Group*> groups = boundary_groups(mesh, report.groups);
  const auto passes = [&](const EntityList& list) {
    return std::ranges::all_of(list.members, [&](const Entity& member) {
      return reported == std::ranges::any_of(groups, [&](const Group* group) {
               return group->dimension == list.dimension && std::ranges::binary_search(group->members, member);
             });
    });
  };
  return mesh.communicator.all(std::ranges::all_of(lists, passes));
}

}  // namespace

void append_members(std::span<const Group* const> groups, std::vector<EntityList>& lists) {
  for (const Group* group : groups) lists.push_back({group->dimension, group->members});
}

bool covers(const ReportEntry& report, const Mesh& mesh, std::span<const EntityList> lists) {
  return are_all(true, report, mesh, lists);
}

bool avoids(const ReportEntry& report, const Mesh& mesh, std::span<const EntityList> lists) {
  return are_all(false, report, mesh, lists);
}

}  // namespace lobatto
