#pragma once

#include <string>

#include "mesh/foreign/element_layout.h"

namespace lobatto::foreign {

/// For a type such as C3D20R. Nothing for springs, masses, rigid faces and the like, which are no part of a body; an
/// input error for other types that cannot be read.
std::optional<ElementLayout> abaqus_layout(const std::string& type, const Place& place);

}  // namespace lobatto::foreign
