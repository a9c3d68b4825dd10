#include "analysis/load_failures.h"

#include <fmt/ranges.h>

#include <vector>

namespace lobatto {
namespace {

/// Lists the first few loads, such as " (force [-1349, 0] on tip; pressure 2 on top)".
std::string in_brackets(std::vector<std::string> loads) {
  constexpr std::size_t most = 3;
  if (loads.empty()) return {};
  if (loads.size() > most) {
    loads.resize(most);
    loads.emplace_back("and more");
  }
  return fmt::format(" ({})", fmt::join(loads, "; "));
}

}  // namespace

StepFault newton_fault(StopReason reason) {
  if (reason == StopReason::newton_iterations) return StepFault::newton_not_converged;
  if (reason == StopReason::line_search || reason == StopReason::not_finite) return StepFault::inverted_cells;
  return reason == StopReason::max_iterations ? StepFault::out_of_iterations : StepFault::singular;
}

const char* describe_fault(StepFault fault) {
  switch (fault) {
    case StepFault::newton_not_converged: return "Newton's method does not settle";
    case StepFault::inverted_cells: return "cells turn inside out";
    case StepFault::out_of_iterations: return "a linear solve runs out of iterations";
    case StepFault::singular: return "the Jacobian is singular or not positive";
    case StepFault::other_path: return "the equilibrium may lie on another path";
    case StepFault::buckles: return "the equilibrium is unstable";
    case StepFault::flutters: return "the equilibrium flutters";
    case StepFault::may_flutter: return "flutter cannot be ruled out";
    case StepFault::undecided: return "the test of stability does not converge";
    case StepFault::limit_load: break;
  }
  return "the body gives way";
}

Explanation end_of_path(const LoadPathProblem& problem, const LoadLevel& reached, StepFault fault) {
  const std::string load = (reached.factor == 1 ? fmt::format("beyond t = {:.5g}", reached.time)
                                                : fmt::format("beyond {:.5g} times the load", reached.factor)) +
                           in_brackets(problem.describe_loads(reached));
  const auto unstable = [&](const char* how, const char* remedy) {
    return Explanation{
        fmt::format("the equilibrium is unstable {}: stability is lost as {}", load, how),
        fmt::format("Lower the load, or stiffen the body. {} The history ends at the last stable state.", remedy)};
  };
  const auto not_found = [&](const char* remedy) {
    return Explanation{
        fmt::format("no stable equilibrium was found {}: even in the smallest step, {}", load, describe_fault(fault)),
        remedy};
  };
  switch (fault) {
    case StepFault::buckles:
      return unstable("the body buckles", "To follow the buckled path, give it a small imperfection or side load.");
    case StepFault::flutters:
      return unstable("the body flutters", "A pressure that turns with its face feeds the vibration.");
    case StepFault::may_flutter:
      return not_found(
          "Soft or slender parts have too many modes below those that the pressure acts on. Give a soft part a "
          "material of its own, or leave it out, or give the load as a traction if it keeps its direction.");
    case StepFault::other_path:
    case StepFault::limit_load:
      return unstable("the body gives way, and would snap through or collapse",
                      "A given displacement may pass a limit load that a force cannot.");
    case StepFault::out_of_iterations:
    case StepFault::undecided:
      return not_found(
          "Try a higher solver.max_iterations. If that does not help, the body may buckle or collapse at this load.");
    default:
      return not_found(
          "The body may buckle, snap through or be crushed at this load: see the last step's fields. Lower the load, "
          "give displacements in place of forces, or mend the mesh where cells collapse.");
  }
}

NoAnswer unstable_checkpoint(const Case& input, double reached) {
  return {StopReason::unstable,
          input,
          {fmt::format("the equilibrium in the checkpoint, at {:.5g} times the load, is already unstable", reached),
           "Run the case afresh, in another output folder, to learn at what load stability is lost."}};
}

}  // namespace lobatto
