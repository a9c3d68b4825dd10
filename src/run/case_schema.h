#pragma once

#include "model/physics.h"

namespace lobatto {

/// The rules of a case file, with the keys of every physics in the registry.
const Schema& case_schema();

/// Of one of its studies.
const Physics& physics_of(const Study& study);
Analysis analysis_of(const Study& study);

}  // namespace lobatto
