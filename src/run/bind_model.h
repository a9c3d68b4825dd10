#pragma once

#include <memory>

#include "model/model.h"

namespace lobatto {

/// The case's physics on this mesh, with the checks that all physics share. Both must outlive the model. Collective; so
/// are its errors.
std::unique_ptr<Model> bind_model(const Case& input, const Mesh& mesh);

}  // namespace lobatto
