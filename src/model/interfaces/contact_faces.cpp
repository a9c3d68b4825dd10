#include "model/interfaces/contact_faces.h"

#include <fmt/core.h>

#include "base/text.h"
#include "mesh/groups.h"

namespace lobatto {

std::vector<Entity> contact_faces(const Mesh& mesh, const GroupNames& names) {
  std::vector<const Group*> groups;
  for (const auto& [name, place] : names) {
    if (mesh.dimension < mesh.space_dimension)
      throw input_error(place, "contacts and ties are not built for shells, or for lines in space",
                        "Mesh the parts together, so that they share their nodes.");
    for (const Group* group : find_groups(mesh, name, place, mesh.dimension - 1)) {
      if (group->has_inner_faces)
        throw input_error(place,
                          fmt::format("{} has faces between two cells, which are joined already", in_quotes(name)),
                          "Name the outer faces of parts that were meshed apart, as `mesh.seams: apart` does with a "
                          "CAD file's. For a resistance between parts that "
                          "share their faces, give those a `resistance` in `boundaries`.");
      groups.push_back(group);
    }
  }
  return members_of(groups);
}

}  // namespace lobatto
