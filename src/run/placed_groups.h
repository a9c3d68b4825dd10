// The groups that a case defines by place, under `mesh.groups`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "input/document.h"
#include "mesh/mesh.h"

namespace lobatto {

/// Adds a group to the mesh for each of `entries`. `outer_faces` are this rank's, ascending. Returns a line for the log
/// about each group. Collective, and throws on every rank.
std::vector<std::string> add_placed_groups(std::span<const Value> entries, std::span<const Entity> outer_faces,
                                           Mesh& mesh);

}  // namespace lobatto
