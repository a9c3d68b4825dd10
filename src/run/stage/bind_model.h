#pragma once

#include <memory>

#include "model/model.h"

namespace lobatto {

/// Binds the case's physics to the mesh, with the checks that all physics share. The case and the mesh must outlive the
/// model. Collective, and throws on every rank.
std::unique_ptr<Model> bind_model(const Case& input, const Mesh& mesh);

}  // namespace lobatto
