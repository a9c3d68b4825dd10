#pragma once

#include "model/physics.h"

namespace lobatto {

/// The rules of a case file, with the keys of every physics in the registry.
const Schema& case_schema();

/// Its JSON Schema, in which a stage has the keys of the top level.
std::string case_json_schema();

/// The physics and the analysis of one of the schema's studies.
const Physics& physics_of(const Study& study);
Analysis analysis_of(const Study& study);

}  // namespace lobatto
