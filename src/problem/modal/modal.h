#pragma once

#include <functional>
#include <span>

#include "solvers/eigen/eigensolver.h"

namespace lobatto {

struct Job;

struct Mode {
  int number = 0;                ///< from 1
  const Array<double>* shape{};  ///< of unit mass in the user's units
  /// K x - lambda M x in every row, in the user's units: what the supports bear. Empty if no report asks for that.
  std::span<const double> residual;
  bool is_last = false;
};

/// What a physics brings to a modal analysis.
struct ModalProblem {
  Eigenproblem equations;
  double stiffness_scale = 1;  ///< the form is the user's operator times this
  double mass_scale = 1;

  /// Throws the Error that names the coefficient behind a diagonal that is not positive and finite.
  std::function<void()> explain_bad_numbers;

  /// Hands a mode to the job's Recorder. It is called for each in turn, if all have converged.
  std::function<void(const Mode&)> record;
};

/// Finds the modes that the case asks for, and fills in the summary's eigenvalues, frequencies, solver and times.
/// Collective.
void find_modes(Job& job, const ModalProblem& problem);

}  // namespace lobatto
