#include "mesh/mesh_source.h"

#include <fmt/core.h>

#include "base/phase.h"
#include "mesh/box.h"
#include "mesh/distribute.h"
#include "mesh/gmsh/reader.h"
#include "mesh/partition.h"
#include "mesh/refine.h"

namespace lobatto {
namespace {

Mesh partitioned_mesh(const MeshSource& source, const Communicator& communicator) {
  if (!(source.scale >= 1e-30 && source.scale <= 1e30))
    throw input_error(source.place, fmt::format("the mesh's scale is {}", source.scale),
                      "Give a positive number, from 1e-30 to 1e30.");
  if (source.refine < 0 || source.refine > 30)
    throw input_error(source.place, fmt::format("the mesh cannot be refined {} times", source.refine),
                      "Give 0 or a small number: each refinement halves the cells in every direction.");
  if (!source.box) return distribute(gmsh::read_mesh(source, communicator), communicator);
  if (source.periodic)
    throw input_error(source.place, "a box cannot be periodic",
                      "Remove mesh.periodic, or use a Gmsh file that has a $Periodic section.");
  Mesh box = make_box(source, communicator);
  return partitioner_is_chosen() ? distribute(std::move(box), communicator) : with_rim_first(std::move(box));
}

}  // namespace

Mesh load_mesh(const MeshSource& source, const Communicator& communicator) {
  const Phase phase("Mesh");
  return refine(partitioned_mesh(source, communicator), source.refine, source.place);
}

}  // namespace lobatto
