#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace lobatto::gmsh {

/// For a file that is none of the formats that we read: what it is instead, and how to get a mesh from it.
Error not_gmsh(const std::string& file, std::string_view text);

}  // namespace lobatto::gmsh
