#include "solvers/petsc_krylov.h"

#include <petscksp.h>

#include <algorithm>
#include <exception>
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

}  // namespace

struct PetscKrylov::State {
  Callback multiply, precondition;
  petsc::Matrix shell, entries;
  petsc::Vector right_hand_side, solution;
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
  PetscReal relative = 0, absolute = 0, divergence = 0;
  PetscInt iterations = 0;
  check(KSPGetTolerances(ksp, &relative, &absolute, &divergence, &iterations));
  check(KSPSetTolerances(ksp, user_gave("-ksp_rtol") ? relative : reduction, user_gave("-ksp_atol") ? absolute : 0,
                         divergence, user_gave("-ksp_max_it") ? iterations : max_iterations));

  double* values = nullptr;
  check(VecGetArray(state.right_hand_side.get(), &values));
  std::copy(right_hand_side.begin(), right_hand_side.end(), values);
  check(VecRestoreArray(state.right_hand_side.get(), &values));
  check(VecZeroEntries(state.solution.get()));
  state.check_call(KSPSolve(ksp, state.right_hand_side.get(), state.solution.get()));
  check(VecGetArray(state.solution.get(), &values));
  std::copy_n(values, solution.size(), solution.begin());
  check(VecRestoreArray(state.solution.get(), &values));

  KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
  check(KSPGetConvergedReason(ksp, &reason));
  check(KSPGetIterationNumber(ksp, &iterations));
  return {static_cast<int>(iterations), reason < 0 && reason != KSP_DIVERGED_ITS};
}

}  // namespace lobatto
