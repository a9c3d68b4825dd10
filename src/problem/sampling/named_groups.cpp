#include "problem/sampling/named_groups.h"

#include "mesh/groups.h"

namespace lobatto {

std::vector<const Group*> named_groups(const Mesh& mesh, const GroupNames& names, int lowest, int highest) {
  std::vector<const Group*> groups;
  for (const auto& [name, place] : names)
    for (const Group* group : find_groups(mesh, name, place, lowest, highest)) groups.push_back(group);
  return groups;
}

std::vector<const Group*> boundary_groups(const Mesh& mesh, const GroupNames& names) {
  const auto meant_by = [&](const Located<std::string>& name) {
    const std::vector<const Group*> lower = matching_groups(mesh, name.value, 0, mesh.dimension - 1);
    return lower.empty() ? find_groups(mesh, name.value, name.place, 0, mesh.dimension) : lower;
  };
  std::vector<const Group*> groups;
  for (const Located<std::string>& name : names)
    for (const Group* group : meant_by(name)) groups.push_back(group);
  return groups;
}

}  // namespace lobatto
