#pragma once

#include "expression/expression.h"
#include "model/fields/field.h"

namespace lobatto {

/// Absolute errors in the L2 norm and the H1 seminorm.
struct ErrorNorms {
  double l2 = 0;
  double h1 = 0;  ///< uses the tangential gradient on a surface mesh, and the curl for edge elements
};

/// The errors of a solution against `exact`, which has an expression for each component. The rule is a little richer
/// than the case's `quadrature`. Collective. Throws an Error on every rank if `exact` is not finite.
ErrorNorms error_norms(const NodalValues& solution, const VectorExpression& exact, int quadrature);

}  // namespace lobatto
