#pragma once

#include "model/case/staged_case.h"

namespace lobatto {

/// If the case's mesh is a geometry, says how Gmsh is to mesh it. The case must have its degree and its accuracy.
void plan_meshing(const Value& mesh, Case& input);

/// The stages have one mesh, which must suit the most demanding of them.
StagedCase with_shared_meshing(StagedCase input);

}  // namespace lobatto
