#include "model/sampling/named_groups.h"

#include "mesh/groups.h"

namespace lobatto {

std::vector<const Group*> named_groups(const Mesh& mesh, const GroupNames& names, int lowest, int highest) {
  std::vector<const Group*> groups;
  for (const auto& [name, place] : names)
    for (const Group* group : find_groups(mesh, name, place, lowest, highest)) groups.push_back(group);
  return groups;
}

std::vector<const Group*> boundary_groups(const Mesh& mesh, const GroupNames& names) {
  std::vector<const Group*> groups;
  for (const auto& [name, place] : names)
    for (const Group* group : find_held_groups(mesh, name, place)) groups.push_back(group);
  return groups;
}

}  // namespace lobatto
