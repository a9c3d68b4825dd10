#pragma once

#include <memory>
#include <span>
#include <string>

#include "solvers/direct/elimination.h"
#include "space/sparse_rows.h"

namespace lobatto::direct {

/// Who factorises, through PETSc.
struct Package {
  std::string name;             ///< PETSc's: cholmod, mumps, or petsc for its own slow one
  bool is_distributed = false;  ///< if not, rank 0 does all the work, and the result repeats bit for bit
  bool is_lu = false;           ///< for a matrix that is not symmetric

  bool is_slow() const { return name == "petsc"; }
};

/// The fastest that this PETSc has, or the one that -direct_mat_solver_type names. Throws an input Error.
Package choose_package(double flops, int ranks, bool deterministic, bool is_lu = false);

/// The Cholesky factor of a symmetric positive definite matrix, or the LU factors of any other whose pattern is about
/// symmetric. PETSc options with the prefix direct_ steer it. Everything is collective.
class SparseCholesky {
 public:
  /// If rounding makes a pivot negative, the diagonal is raised by a few roundings, so the factor may be only a
  /// preconditioner. Throws an Error with the status not_converged if that does not help.
  SparseCholesky(SparseRows matrix, const Elimination& elimination, const Package& package,
                 const Communicator& communicator);
  SparseCholesky(const SparseCholesky&) = delete;
  SparseCholesky& operator=(const SparseCholesky&) = delete;
  ~SparseCholesky();

  /// Replaces `count` right-hand sides, [vector][row of this rank], by the solutions.
  void solve(std::span<double> vectors, int count);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lobatto::direct
