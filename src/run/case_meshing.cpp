#include "run/case_meshing.h"

#include <algorithm>

#include "mesh/cad/meshing.h"

namespace lobatto {

void plan_meshing(const Value& mesh, Case& input) {
  const Value* size = mesh.find("size");
  if (!is_geometry(input.mesh.file)) {
    if (size == nullptr) return;
    throw input_error(size->place, "mesh.size is for a geometry, and this is a mesh already",
                      "Remove it and use mesh.refine, or name a .geo, STEP, IGES or BREP file.");
  }
  input.mesh.meshing = std::make_shared<Meshing>(Meshing{.size = optional_number(mesh, "size"),
                                                         .degree = input.degree.value,
                                                         .degree_may_rise = input.accuracy.chooses_degree,
                                                         .accuracy = input.accuracy.wanted});
  if (input.study.is_among({"elasticity", "hyperelasticity"}))
    input.mesh.meshing->solid_degree = input.accuracy.chooses_degree ? 0 : input.degree.value;
  if (!input.mesh.seams) input.mesh.seams = Seams::join;
}

StagedCase with_shared_meshing(StagedCase input) {
  const std::shared_ptr<Meshing> shared = input.mesh().meshing;
  if (!shared) return input;
  for (CaseStage& stage : input.stages) {
    const Meshing& own = *stage.input.mesh.meshing;
    shared->degree = std::max(shared->degree, own.degree);
    shared->degree_may_rise = shared->degree_may_rise || own.degree_may_rise;
    if (own.accuracy) shared->accuracy = std::min(*own.accuracy, shared->accuracy.value_or(*own.accuracy));
    if (const int solid = own.solid_degree.value_or(-1), so_far = shared->solid_degree.value_or(0);
        solid >= 0 && (so_far == 0 || (solid > 0 && solid < so_far)))
      shared->solid_degree = solid;
    stage.input.mesh.meshing = shared;
  }
  return input;
}

}  // namespace lobatto
