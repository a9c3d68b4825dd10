#include "cluster/plan/plan.h"

#include <fmt/core.h>
#include <petscsys.h>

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

}  // namespace

Plan plan_run(const Case& input, const CaseStatistics& statistics, const MeshSource& mesh, int ranks, bool on_gpu) {
  const EntityCounts coarse = mesh.box ? EntityCounts(*mesh.box) : statistics.counts;
  const auto fraction = static_cast<double>(std::ceil(coarse.cells() / ranks) / coarse.cells());
  Workload work{input, statistics, coarse.refined(mesh.refine), fraction, on_gpu};
  work.factor = plan_factor(work, ranks);
  Plan plan{ranks, work.counts.cells(), work.global_dofs(input.degree.value), predict_memory(work), {}};
  check_balance(plan, coarse.cells(), fraction);
  check_indices(plan, work);
  return plan;
}

}  // namespace lobatto
