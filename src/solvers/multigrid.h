#pragma once

#include <functional>
#include <vector>

#include "solvers/preconditioners/preconditioner.h"
#include "solvers/schwarz/choice.h"

namespace lobatto {

struct Factorisation;

/// The same operator with the fewest points that serve, at a lower degree or on its own Dofs. Collective.
using CoarseForms = std::function<Form(int degree)>;

/// From `degree` down to 1.
std::vector<int> multigrid_degrees(int degree);

/// A V-cycle over the degrees, with Chebyshev smoothing on each and algebraic multigrid below degree 1. A `robust` one
/// takes more Lanczos steps to estimate the smoothers' largest eigenvalues. With a `coarsest`, the cycle ends at its
/// degree, which is factorised.
std::unique_ptr<Preconditioner> make_multigrid(const Form& form, const CoarseForms& coarse_forms, Precision precision,
                                               const SmootherChoice& smoother, bool robust = false,
                                               const std::shared_ptr<const Factorisation>& coarsest = nullptr);

}  // namespace lobatto
