#include "mesh/mesh_source.h"

#include <fmt/core.h>

#include "mesh/box.h"
#include "mesh/distribute.h"

namespace lobatto {
namespace {

Mesh whole_mesh(const MeshSource& source) {
  if (!(source.scale >= 1e-30 && source.scale <= 1e30))
    throw input_error(source.place, fmt::format("the mesh's scale is {}", source.scale),
                      "Give a positive number, from 1e-30 to 1e30.");
  if (!source.box || source.refine != 0) throw std::logic_error("mesh files and refinement are not built yet");
  if (source.periodic)
    throw input_error(source.place, "a box cannot be periodic",
                      "Remove mesh.periodic, or use a Gmsh file that has a $Periodic section.");
  return make_box(source);
}

}  // namespace

Mesh load_mesh(const MeshSource& source, const Communicator& communicator) {
  Mesh whole;
  communicator.together([&] {
    if (communicator.is_root()) whole = whole_mesh(source);
  });
  return distribute(std::move(whole), communicator);
}

}  // namespace lobatto
