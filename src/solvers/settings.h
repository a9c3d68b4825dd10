#pragma once

#include "base/stop_reason.h"
#include "solvers/preconditioners/smoother_kind.h"

namespace lobatto {

enum class KrylovMethod { cg, gmres, petsc };
enum class PreconditionerKind { multigrid, jacobi, amg, none, direct, automatic };

inline bool may_be_multigrid(PreconditionerKind kind) {
  return kind == PreconditionerKind::multigrid || kind == PreconditionerKind::automatic;
}

/// A case's `solver` entry. The case schema holds the defaults.
struct SolverSettings {
  double rtol{};
  int max_iterations{};
  KrylovMethod krylov{};
  PreconditionerKind preconditioner{};
  bool mixed_precision{};
  bool deterministic{};
  SmootherKind smoother{};
};

/// The preconditioner that has run.
struct PreconditionerUsed {
  const char* name = "";      ///< as in a case, or petsc for one of PETSc's
  int factorised_degree = 0;  ///< of multigrid's coarsest level, if that is factorised
};

/// How a linear solve ended.
struct SolveResult {
  bool converged = false;
  int iterations = 0;
  double relative_residual = 0;  ///< recomputed from the solution
  StopReason reason = StopReason::none;
};

}  // namespace lobatto
