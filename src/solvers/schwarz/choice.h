#pragma once

#include "operators/form.h"
#include "solvers/preconditioners/smoother_kind.h"

namespace lobatto {

/// How multigrid smooths.
struct SmootherChoice {
  int schwarz_steps = 0;  ///< 0 for Jacobi's smoother

  bool is_schwarz() const { return schwarz_steps > 0; }
};

/// Whether the automatic choice, on tensor cells, is Schwarz's. Collective.
bool is_distorted(const Mesh& mesh, const CellMetrics& metrics, int degree);

/// The same on every rank. It logs the choice, and announces when Schwarz's is wanted and cannot be had. Collective.
SmootherChoice choose_smoother(const Form& form, SmootherKind wanted);

}  // namespace lobatto
