#pragma once

#include <fmt/core.h>

#include <string_view>

#include "base/log.h"
#include "mesh/mesh_source.h"

namespace lobatto::foreign {

constexpr std::string_view unequal_sizes_remedy =
    "Every cell is solved with a thickness, or cross-section, of 1. Make them all 1 in the file, and multiply each "
    "material's conductivity, modulus, density and sources by the true one instead.";

/// Reports a body that is valid in its file, but that we would solve wrongly from its cells alone. It is an input
/// error, unless the mesh is only being inspected.
inline void cannot_solve(const MeshSource& source, const Place& place, std::string_view cause,
                         std::string_view remedy) {
  if (!source.is_only_inspected) throw input_error(place, cause, remedy);
  log::notice(fmt::format("{}: {}, so a run would refuse it. {}", place.file, cause, remedy));
}

}  // namespace lobatto::foreign
