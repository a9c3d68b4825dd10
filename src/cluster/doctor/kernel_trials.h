// Every family of kernels against the plain reference and an exact integral, and how fast each runs.
#pragma once

#include <functional>
#include <string>

#include "base/communicator.h"
#include "mesh/mesh.h"

namespace lobatto {

struct KernelOutcome {
  std::string backend, problem;
  std::string family{};                          ///< of a fused kernel on a GPU
  std::string failure{};                         ///< empty if it passed
  double difference = 0, single_difference = 0;  ///< from the reference, in FP64 and FP32, on the worst rank
  Index dofs = 0;
  double compile_seconds = 0, apply_seconds = 0;
};

/// Tries the backend, and after `gen` those that it falls back to. Each problem has about `dofs` unknowns a rank.
/// Collective, and every rank gets the same outcomes.
void try_kernels(const std::string& backend_name, double dofs, const Communicator& communicator,
                 const std::function<void(const KernelOutcome&)>& report);

}  // namespace lobatto
