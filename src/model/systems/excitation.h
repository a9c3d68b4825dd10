#pragma once

#include "model/systems/linear.h"

namespace lobatto {

/// The amplitudes that drive a HarmonicProblem.
struct Excitation {
  LinearProblem* statics;  ///< with the same Dofs, stiffness and scale; its load is the amplitude
  SparseVector fixed;
  bool is_free = false;  ///< the stiffness may be singular
};

}  // namespace lobatto
