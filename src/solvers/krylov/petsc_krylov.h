#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "base/communicator.h"
#include "solvers/krylov/divergence.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// `krylov: petsc`: whichever KSP and PC the PETSc options name. By default, flexible CG with our preconditioner.
/// Everything is collective. Vectors are on the host, with an entry for each of this rank's rows.
class PetscKrylov {
 public:
  using Action = std::function<void(std::span<const double> in, std::span<double> out)>;

  /// Our preconditioner, and a symmetric operator, serve as their own transposes.
  struct System {
    std::int64_t rows = 0;                   ///< this rank's
    Action multiply;                         ///< matrix-free
    std::function<Action()> preconditioner;  ///< sets ours up; not called if the options name another
    std::function<SparseRows()> assemble;    ///< called only for a PC that needs entries
    bool symmetric = true;                   ///< if not, the default is flexible GMRES
  };

  struct Outcome {
    int iterations = 0;
    bool broke_down = false;
    DivergenceWatch::Trend trend = DivergenceWatch::Trend::hopeful;  ///< if not, it was stopped for that
  };

  /// Options that PETSc refuses are an input Error.
  PetscKrylov(System system, const Communicator& communicator);
  PetscKrylov(const PetscKrylov&) = delete;
  PetscKrylov& operator=(const PetscKrylov&) = delete;
  ~PetscKrylov();

  /// From a zero guess, until the KSP's own residual has fallen by `reduction`. The caller checks the true one.
  Outcome solve(std::span<const double> right_hand_side, std::span<double> solution, double reduction,
                int max_iterations);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lobatto
