#pragma once

#include <string>
#include <vector>

#include "model/case/case.h"

namespace lobatto {

/// Lines for the log that say what was done with a mesh file's seams and paired sides, and what the case's own
/// groups hold.
struct MeshNotes {
  std::vector<std::string> geometry, seams, periodic, groups;

  void log() const;
};

struct CaseMesh {
  Mesh mesh;
  MeshNotes notes;
};

/// Loads the mesh of `source`, which is the case's or stands in for it. Refuses a mesh with seams or paired sides
/// unless the case states what to do with them. Adds the groups of `mesh.groups`. Collective, and throws on every rank.
CaseMesh load_case_mesh(const Case& input, const MeshSource& source, const Communicator& communicator);

}  // namespace lobatto
