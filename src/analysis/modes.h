// What the analyses that find modes share. Everything is collective.
#pragma once

#include <functional>

#include "analysis/context.h"

namespace lobatto {

/// The shapes need all their digits only if the case reads them.
Accurate accuracy_of_modes(const Case& input);

/// Gives the observer the modes of A x = value B x, whose forms have the problem's scale. Their reactions are what is
/// left of that equation. `factor_for` gives the factor on a mode, from its entry of largest magnitude.
void record_modes(const ModalProblem& problem, const Form& a, const Form& b, Eigenpairs pairs,
                  const std::function<double(double peak)>& factor_for, AnalysisContext& context);

}  // namespace lobatto
