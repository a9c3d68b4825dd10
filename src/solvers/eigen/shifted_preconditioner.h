#pragma once

#include <functional>
#include <memory>

#include "solvers/multigrid.h"
#include "solvers/settings.h"

namespace lobatto {

/// `factor` times the mass form, on the Dofs of any level. Collective.
using MassForms = std::function<Form(const std::shared_ptr<Dofs>& dofs, double factor)>;

/// An Eigenproblem's `preconditioner`: the one that the settings name. Only the level that is assembled carries the
/// shift, since the smoothers need none.
std::function<std::unique_ptr<Preconditioner>(double shift)> shifted_preconditioner(const Form& stiffness,
                                                                                    const CoarseForms& coarse_forms,
                                                                                    const MassForms& masses,
                                                                                    const SolverSettings& settings);

}  // namespace lobatto
