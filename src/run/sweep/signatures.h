// Texts that are equal for two cases if they are alike in some respect. Parameters count by their effect.
#pragma once

#include <string>

#include "model/case/staged_case.h"

namespace lobatto {

/// All that the loading of the mesh, with its checks, depends on.
std::string mesh_signature(const StagedCase& input);

std::string degree_signature(const StagedCase& input);

/// The names of the files that the case reads.
std::string files_signature(const StagedCase& input);

/// What decides whether the case fits its mesh: its keys, names and places, but of other numbers only their signs, and
/// not how fine the mesh is.
std::string fit_signature(const StagedCase& input);

}  // namespace lobatto
