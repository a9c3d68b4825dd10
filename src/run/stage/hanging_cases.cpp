#include "run/stage/hanging_cases.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/case/contacts.h"
#include "model/interfaces/tie_entries.h"

namespace lobatto {

std::string obstacle_to_hanging_nodes(const Case& input, const Mesh& mesh) {
  if (mesh.communicator.any(!mesh.periodic.empty())) return "periodic sides";
  if (has_ties(input, mesh)) return "ties";
  if (has_sliding_contact(input)) return "contact";
  if (input.analysis != Analysis::steady && input.analysis != Analysis::modal)
    return fmt::format("a {} analysis", name_of(input.analysis));
  if (input.has_steps) return "load steps";
  const auto is_hexahedral = [](const CellBlock& block) { return block.shape == Shape::hexahedron; };
  if (input.study.physics == "maxwell" && !std::ranges::all_of(mesh.blocks, is_hexahedral))
    return "edge elements on mixed cells";
  return {};
}

void require_no_obstacle_to_hanging(const Case& input, const Mesh& mesh) {
  const std::string obstacle = obstacle_to_hanging_nodes(input, mesh);
  if (obstacle.empty()) return;
  const Value* key = input.document["mesh"].find("refine_to");
  throw input_error(key != nullptr ? key->place : input.mesh.place,
                    fmt::format("local refinement of this mesh is not built for {}", obstacle),
                    "Use mesh.refine, which halves all cells, or grade the mesh when you make it.");
}

bool has_ties(const Case& input, const Mesh& mesh) {
  return tied_seams_of(mesh) != nullptr || std::ranges::any_of(contacts_of(input), &ContactEntry::is_tied);
}

}  // namespace lobatto
