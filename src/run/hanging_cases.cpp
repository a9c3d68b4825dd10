#include "run/hanging_cases.h"

#include <fmt/core.h>

#include "model/case/contacts.h"
#include "model/interfaces/tie_entries.h"

namespace lobatto {

std::string obstacle_to_hanging_nodes(const Case& input, const Mesh& mesh) {
  if (mesh.communicator.any(!mesh.periodic.empty())) return "periodic sides";
  if (has_sliding_contact(input)) return "contact";
  if (tied_seams_of(mesh) != nullptr || !contacts_of(input).empty()) return "ties";
  if (input.analysis != Analysis::steady && input.analysis != Analysis::modal)
    return fmt::format("a {} analysis", name_of(input.analysis));
  if (input.has_steps) return "load steps";
  if (input.study.physics == "maxwell") return "edge elements";
  return {};
}

}  // namespace lobatto
