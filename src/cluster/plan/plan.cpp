#include "cluster/plan/plan.h"

#include <fmt/core.h>
#include <petscsys.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/wording.h"
#include "cluster/plan/planned_solver.h"

namespace lobatto {
namespace {

constexpr double most_local = std::numeric_limits<std::int32_t>::max();

void check_balance(Plan& plan, LargeCount coarse_cells, double fraction) {
  const std::string remedy = "Cells are shared out before they are refined: start from more cells, and refine less.";
  const std::string sharing = fmt::format("the unrefined mesh has {} for {}",
                                          counted(static_cast<std::int64_t>(std::min(coarse_cells, 1e18L)), "cell"),
                                          counted(plan.ranks, "rank"));
  if (coarse_cells < plan.ranks) {
    plan.warnings.push_back(fmt::format("{}, so some ranks will have none. {}", sharing, remedy));
  } else if (const double excess = fraction * plan.ranks - 1; excess > 0.2) {
    plan.warnings.push_back(
        fmt::format("{}, so some ranks will have {:.0f}% more than the mean. {}", sharing, 100 * excess, remedy));
  }
}

void check_indices(Plan& plan, const Workload& work) {
  if (plan.dofs > std::numeric_limits<std::int64_t>::max())
    plan.warnings.emplace_back("index overflow: 64 bits cannot number so many DoFs. Refine less, or lower the degree.");

  const int assembled = work.assembled_degree();
  const int petsc_degree = work.input.solver.krylov == KrylovMethod::petsc ? work.degree() : assembled;
  const double rows = petsc_degree > 0 ? static_cast<double>(work.global_dofs(petsc_degree)) : 0;
  if (rows > static_cast<double>(std::numeric_limits<PetscInt>::max()))
    plan.warnings.push_back(
        fmt::format("index overflow: PETSc would be handed {:.3g} rows, and this one has {}-bit indices. Build with a "
                    "PETSc that has 64-bit indices, or use fewer cells of a higher degree.",
                    rows, 8 * sizeof(PetscInt)));

  double entries = std::max(work.table(work.degree()), work.dofs(work.degree()));
  if (assembled > 0) entries = std::max(entries, work.matrix_entries(assembled));
  if (entries > most_local)
    plan.warnings.push_back(
        fmt::format("index overflow: one rank would have a table of {:.3g} entries, more than its 32-bit indices can "
                    "number. Use at least {:.0f} ranks.",
                    entries, std::ceil(entries / most_local / work.fraction)));
}

Plan plan_stage(const Case& input, const CaseStatistics& statistics, const MeshSource& mesh, int ranks, bool on_gpu) {
  const EntityCounts coarse = mesh.box ? EntityCounts(*mesh.box) : statistics.counts;
  const auto fraction = static_cast<double>(std::ceil(coarse.cells() / ranks) / coarse.cells());
  Workload work{input, statistics, coarse.refined(mesh.refine), fraction, on_gpu};
  work.factor = plan_factor(work, ranks);
  Plan plan{ranks, work.counts.cells(), work.global_dofs(input.degree.value), predict_memory(work), {}};
  check_balance(plan, coarse.cells(), fraction);
  check_indices(plan, work);
  return plan;
}

/// What a finished stage keeps on the host for later ones: its solution with the remainders, and its table of nodes.
double kept_bytes(const Plan& stage) {
  constexpr double bytes_for_each_dof = 2 * sizeof(double) + 3 * sizeof(std::int32_t);
  return bytes_for_each_dof * static_cast<double>(stage.dofs) / stage.ranks;
}

}  // namespace

Plan plan_run(const StagedCase& input, std::span<const CaseStatistics> statistics, const MeshSource& mesh, int ranks,
              bool on_gpu) {
  Plan whole;
  double kept = 0;
  for (std::size_t i = 0; i < input.stages.size(); ++i) {
    Plan& stage = whole.stages.emplace_back(plan_stage(input.stages[i].input, statistics[i], mesh, ranks, on_gpu));
    stage.memory.host_bytes += kept;
    kept += kept_bytes(stage);
    whole.ranks = ranks;
    whole.cells = stage.cells;
    whole.dofs = stage.dofs;
    whole.memory = {std::max(whole.memory.host_bytes, stage.memory.host_bytes),
                    std::max(whole.memory.device_bytes, stage.memory.device_bytes)};
    for (const std::string& warning : stage.warnings)
      if (std::ranges::find(whole.warnings, warning) == whole.warnings.end()) whole.warnings.push_back(warning);
  }
  return whole;
}

}  // namespace lobatto
