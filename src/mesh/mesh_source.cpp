#include "mesh/mesh_source.h"

#include <fmt/core.h>

#include "mesh/box.h"
#include "mesh/distribute.h"
#include "mesh/gmsh/reader.h"
#include "mesh/refine.h"

namespace lobatto {
namespace {

Mesh whole_mesh(const MeshSource& source) {
  if (!(source.scale >= 1e-30 && source.scale <= 1e30))
    throw input_error(source.place, fmt::format("the mesh's scale is {}", source.scale),
                      "Give a positive number, from 1e-30 to 1e30.");
  if (source.refine < 0 || source.refine > 30)
    throw input_error(source.place, fmt::format("the mesh cannot be refined {} times", source.refine),
                      "Give 0 or a small number: each refinement halves the cells in every direction.");
  if (!source.box) return gmsh::read_mesh(source);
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
  return refine(distribute(std::move(whole), communicator), source.refine, source.place);
}

}  // namespace lobatto
