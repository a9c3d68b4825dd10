#pragma once

#include <memory>

#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {

/// A preconditioner for a form with convection: a few steps of GMRES on that form. The first step is preconditioned by
/// `cycle`, which settles what diffuses. Each further one takes only `jacobi`, and carries the error about a node
/// downstream. They stop early where convection is weak. The result is not linear in the residual, so it suits only a
/// flexible method.
std::unique_ptr<Preconditioner> make_gmres_steps(const Form& form, std::unique_ptr<Preconditioner> cycle,
                                                 std::unique_ptr<Preconditioner> jacobi);

/// The most steps that it takes. Each keeps two vectors.
inline constexpr int most_gmres_steps = 20;

}  // namespace lobatto
