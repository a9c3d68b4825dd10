#pragma once

#include <string>
#include <vector>

#include "model/case/case.h"

namespace lobatto {

/// What became of a mesh file's seams and paired sides, in lines for the log.
struct MeshNotes {
  std::vector<std::string> seams, periodic;

  void log() const;
};

struct CaseMesh {
  Mesh mesh;
  MeshNotes notes;
};

/// The mesh of `source`, which is the case's or stands in for it. Refuses a mesh that leaves open what the case does
/// not state: its seams, and whether it is periodic. Collective; so are its errors.
CaseMesh load_case_mesh(const Case& input, const MeshSource& source, const Communicator& communicator);

}  // namespace lobatto
