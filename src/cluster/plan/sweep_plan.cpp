#include "cluster/plan/sweep_plan.h"

#include <set>
#include <utility>

#include "solvers/solution_basis.h"

namespace lobatto {
namespace {

/// A steady stage keeps earlier solutions for its first guess. The preconditioners that the other stages keep are not
/// counted.
void add_shared_vectors(const StagedCase& input, std::vector<CaseStatistics>& statistics) {
  for (std::size_t i = 0; i < statistics.size(); ++i)
    if (const Case& stage = input.stages[i].input; stage.analysis == Analysis::steady && !stage.has_steps &&
                                                   !stage.solver.deterministic &&
                                                   !statistics[i].needs.has_edge_elements)
      statistics[i].needs.extra_vectors += SolutionBasis::most + 1;
}

}  // namespace

LargestPoint largest_point(const CaseSweep& sweep, int ranks, bool on_gpu, const Communicator& communicator) {
  LargestPoint largest;
  double most_bytes = -1;
  std::set<std::pair<std::size_t, std::size_t>> kinds;
  for (std::size_t point = 0; point < sweep.size(); ++point) {
    if (!kinds.emplace(sweep.likeness(point).mesh, sweep.likeness(point).fit).second) continue;
    LargestPoint one{point, sweep.case_at(point), {}};
    try {
      one.statistics = case_statistics(one.input, communicator);
    } catch (const Error& error) {
      throw sweep.error_at(point, error);
    }
    // This process has grown with each check, but the program that a run starts with has not.
    for (CaseStatistics& stage : one.statistics)
      if (point > 0) stage.program_bytes = largest.statistics.front().program_bytes;
    add_shared_vectors(one.input, one.statistics);
    const MemoryNeed need = plan_run(one.input, one.statistics, one.input.mesh(), ranks, on_gpu).memory;
    const double bytes = communicator.max(need.host_bytes + need.device_bytes);
    if (bytes <= most_bytes) continue;
    most_bytes = bytes;
    largest = std::move(one);
  }
  return largest;
}

}  // namespace lobatto
