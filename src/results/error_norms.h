#pragma once

#include "expression/expression.h"
#include "model/fields/field.h"

namespace lobatto {

/// Both are absolute.
struct ErrorNorms {
  double l2 = 0;
  double h1 = 0;  ///< the seminorm; of the tangential gradient on a surface mesh, and of the curl on edges
};

/// How far a solution is from `exact`, which has an expression for each component, by a rule a little richer than that
/// of the case's `quadrature`. Collective; so is its error, for an `exact` that is not finite.
ErrorNorms error_norms(const NodalValues& solution, const VectorExpression& exact, int quadrature);

}  // namespace lobatto
