#pragma once

#include <memory>

#include "basis/basis.h"

namespace lobatto {

/// A basis whose `derivatives` are the element's second derivatives, in the order of their upper triangle. With
/// `after_first`, the first derivatives come before them. It has whole matrices on every shape.
std::shared_ptr<const Basis> second_derivative_basis(const Element& element, const Rule& rule, bool after_first);

}  // namespace lobatto
