#include "run/adapt/scope.h"

#include <fmt/core.h>

#include "mesh/adapt/adapt.h"
#include "model/case/spectral.h"
#include "run/stage/hanging_cases.h"

namespace lobatto {
namespace {

/// The errors of these analyses depend on more than one linear problem, so no adjoint of it says where they arise.
std::string analysis_without_adjoint(const Case& input) {
  if (input.analysis == Analysis::steady) return input.has_steps ? "a nonlinear solid" : "";
  if (input.analysis == Analysis::modal) return has_prestress(input) ? "modes with prestress" : "";
  return fmt::format("`analysis: {}`", name_of(input.analysis));
}

}  // namespace

std::span<const CaseStage> adapted_stages(const StagedCase& input) {
  std::span<const CaseStage> stages = input.stages;
  while (!stages.empty() && !stages.back().input.accuracy.wanted) stages = stages.first(stages.size() - 1);
  return stages;
}

std::string why_uniform(const StagedCase& input, const Mesh& mesh) {
  for (const CaseStage& stage : adapted_stages(input))
    if (std::string analysis = analysis_without_adjoint(stage.input); !analysis.empty()) return analysis;
  // The gap that a tie spans is a share of its faces' size in the file, which only uniform refinement can tell.
  for (const CaseStage& stage : input.stages) {
    if (has_ties(stage.input, mesh)) return "ties";
    if (has_only_simplices(mesh)) continue;
    if (const std::string obstacle = obstacle_to_hanging_nodes(stage.input, mesh); !obstacle.empty())
      return obstacle + " on cells that would need hanging nodes";
  }
  return "";
}

}  // namespace lobatto
