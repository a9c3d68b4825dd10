// What `accuracy` can do for a case.
#pragma once

#include <span>
#include <string>

#include "model/case/staged_case.h"

namespace lobatto {

/// The stages up to the last one that asks for an accuracy; none if no stage does.
std::span<const CaseStage> adapted_stages(const StagedCase& input);

/// What keeps the mesh from being refined locally, such as "a transient analysis"; empty if nothing does. Collective.
std::string why_uniform(const StagedCase& input, const Mesh& mesh);

}  // namespace lobatto
