#include "solvers/krylov/petsc_krylov.h"

#include <petscksp.h>

#include <algorithm>
#include <exception>
#include <limits>
#include <optional>
#include <utility>

#include "solvers/amg/petsc_objects.h"

namespace lobatto {
namespace {

using petsc::check;
using petsc::check_options;
using petsc::user_gave;

/// One of our actions as PETSc calls it. What it throws is kept until PETSc has returned.
struct Callback {
  PetscKrylov::Action action;
  std::exception_ptr failure;

  PetscErrorCode operator()(Vec in, Vec out) noexcept {
    PetscInt rows = 0;
    const double* from = nullptr;
    double* to = nullptr;
    try {
      check(VecGetLocalSize(in, &rows));
      check(VecGetArrayRead(in, &from));
      check(VecGetArray(out, &to));
      action({from, static_cast<std::size_t>(rows)}, {to, static_cast<std::size_t>(rows)});
    } catch (...) {
      failure = std::current_exception();
    }
    const bool restored = VecRestoreArrayRead(in, &from) == 0 && VecRestoreArray(out, &to) == 0;
    return static_cast<PetscErrorCode>(failure || !restored ? PETSC_ERR_LIB : 0);
  }

  void rethrow() {
    if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
  }
};

PetscErrorCode call_multiply(Mat shell, Vec in, Vec out) {
  Callback* callback = nullptr;
  const PetscErrorCode code = MatShellGetContext(shell, &callback);
  return code != 0 ? code : (*callback)(in, out);
}

PetscErrorCode call_precondition(PC shell, Vec in, Vec out) {
  Callback* callback = nullptr;
  const PetscErrorCode code = PCShellGetContext(shell, &callback);
  return code != 0 ? code : (*callback)(in, out);
}

/// Flexible CG on the true residual with a shell preconditioner, unless the user's options say otherwise.
void choose_methods(KSP ksp, PC pc, bool symmetric) {
  check(KSPSetType(ksp, symmetric ? KSPFCG : KSPFGMRES));
  check(PCSetType(pc, PCSHELL));
  check_options(KSPSetFromOptions(ksp));
  if (petsc::has_type(ksp, KSPFCG) && !user_gave("-ksp_norm_type"))
    check(KSPSetNormType(ksp, KSP_NORM_UNPRECONDITIONED));
}

/// Ends an iteration that diverges or stagnates. PETSc's own test finds growth only in the norm that its method works
/// with.
struct DivergenceMonitor {
  using Trend = DivergenceWatch::Trend;
  static constexpr int iterations_between_residuals = 100;

  int cycle = 0;
  PetscReal reference = 0;
  std::optional<DivergenceWatch> watch;
  Trend trend = Trend::hopeful;

  void attach(KSP ksp) {
    PetscInt restart = 0;
    if (petsc::has_type(ksp, KSPGMRES) || petsc::has_type(ksp, KSPFGMRES) || petsc::has_type(ksp, KSPLGMRES))
      check(KSPGMRESGetRestart(ksp, &restart));
    // A stationary method converges at a constant rate too, over any number of iterations.
    if (petsc::has_type(ksp, KSPRICHARDSON)) restart = 30;
    cycle = static_cast<int>(restart);
    check(KSPMonitorSet(ksp, call, this, nullptr));
  }

  void start(Vec right_hand_side, int max_iterations) {
    check(VecNorm(right_hand_side, NORM_2, &reference));
    watch.emplace(std::numeric_limits<double>::infinity(), cycle, max_iterations);
    trend = Trend::hopeful;
  }

  void observe(KSP ksp, PetscInt iteration, PetscReal norm) {
    if (trend == Trend::hopeful) trend = watch->observe(norm);
    if (iteration > 0 && iteration % iterations_between_residuals == 0) {
      petsc::Vector residual;
      check(KSPBuildResidual(ksp, nullptr, nullptr, residual.out()));
      check(VecNorm(residual.get(), NORM_2, &norm));
      if (!(norm <= divergent_growth * reference)) trend = Trend::growing;
    }
    // A monitor can stop a method only through its tolerances.
    if (trend != Trend::hopeful) check(KSPSetTolerances(ksp, PETSC_DEFAULT, PETSC_DEFAULT, 0, iteration));
  }

  static PetscErrorCode call(KSP ksp, PetscInt iteration, PetscReal norm, void* context) noexcept {
    try {
      static_cast<DivergenceMonitor*>(context)->observe(ksp, iteration, norm);
    } catch (...) {
      return static_cast<PetscErrorCode>(PETSC_ERR_LIB);
    }
    return static_cast<PetscErrorCode>(0);
  }
};

}  // namespace

struct PetscKrylov::State {
  Callback multiply, precondition;
  petsc::Matrix shell, entries;
  petsc::Vector right_hand_side, solution;
  DivergenceMonitor monitor;
  PetscReal given_rtol = 0, given_atol = 0, given_divtol = 0;  ///< as the options have left them
  PetscInt given_max_it = 0;
  petsc::Owned<KSP, KSPDestroy> ksp;

  void check_call(PetscErrorCode code) {
    multiply.rethrow();
    precondition.rethrow();
    check_options(code);
  }
};

PetscKrylov::PetscKrylov(System system, const Communicator& communicator) : state_(std::make_unique<State>()) {
  State& state = *state_;
  petsc::require_index_range(communicator.sum(system.rows), "unknowns", communicator);
  const auto rows = static_cast<PetscInt>(system.rows);
  state.multiply.action = std::move(system.multiply);
  check(MatCreateShell(communicator.handle(), rows, rows, PETSC_DETERMINE, PETSC_DETERMINE, &state.multiply,
                       state.shell.out()));
  Mat shell = state.shell.get();
  check(MatShellSetOperation(shell, MATOP_MULT, reinterpret_cast<void (*)()>(call_multiply)));
  if (system.symmetric)
    check(MatShellSetOperation(shell, MATOP_MULT_TRANSPOSE, reinterpret_cast<void (*)()>(call_multiply)));
  check(MatCreateVecs(shell, state.solution.out(), state.right_hand_side.out()));

  check(KSPCreate(communicator.handle(), state.ksp.out()));
  KSP ksp = state.ksp.get();
  PC pc = nullptr;
  check(KSPGetPC(ksp, &pc));
  choose_methods(ksp, pc, system.symmetric);
  check(KSPGetTolerances(ksp, &state.given_rtol, &state.given_atol, &state.given_divtol, &state.given_max_it));
  state.monitor.attach(ksp);
  if (petsc::has_type(pc, PCSHELL)) {
    state.precondition.action = system.preconditioner();
    check(PCShellSetContext(pc, &state.precondition));
    check(PCShellSetApply(pc, call_precondition));
    check(PCShellSetApplyTranspose(pc, call_precondition));
    check(PCShellSetName(pc, "lobatto"));
  } else if (!petsc::has_type(pc, PCNONE)) {
    state.entries = petsc::copy_matrix(system.assemble(), communicator);
  }
  check(KSPSetOperators(ksp, shell, state.entries.get() ? state.entries.get() : shell));
  state.check_call(KSPSetUp(ksp));
}

PetscKrylov::~PetscKrylov() = default;

PetscKrylov::Outcome PetscKrylov::solve(std::span<const double> right_hand_side, std::span<double> solution,
                                        double reduction, int max_iterations) {
  State& state = *state_;
  KSP ksp = state.ksp.get();
  check(KSPSetTolerances(ksp, user_gave("-ksp_rtol") ? state.given_rtol : reduction,
                         user_gave("-ksp_atol") ? state.given_atol : 0,
                         user_gave("-ksp_divtol") ? state.given_divtol : divergent_growth,
                         user_gave("-ksp_max_it") ? state.given_max_it : max_iterations));

  double* values = nullptr;
  check(VecGetArray(state.right_hand_side.get(), &values));
  std::copy(right_hand_side.begin(), right_hand_side.end(), values);
  check(VecRestoreArray(state.right_hand_side.get(), &values));
  check(VecZeroEntries(state.solution.get()));
  state.monitor.start(state.right_hand_side.get(), max_iterations);
  state.check_call(KSPSolve(ksp, state.right_hand_side.get(), state.solution.get()));
  check(VecGetArray(state.solution.get(), &values));
  std::copy_n(values, solution.size(), solution.begin());
  check(VecRestoreArray(state.solution.get(), &values));

  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  check(KSPGetConvergedReason(ksp, &reason));
  PetscInt iterations = 0;
  check(KSPGetIterationNumber(ksp, &iterations));
  Outcome outcome{static_cast<int>(iterations), reason < 0 && reason != KSP_DIVERGED_ITS, state.monitor.trend};
  if (reason == KSP_DIVERGED_DTOL && outcome.trend == DivergenceWatch::Trend::hopeful)
    outcome.trend = DivergenceWatch::Trend::growing;
  return outcome;
}

}  // namespace lobatto
