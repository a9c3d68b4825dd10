#pragma once

#include "basis/element.h"

namespace lobatto {

/// The most that an interpolant exceeds its nodal values by, as a factor: sampled once, with a margin.
double lebesgue_bound(const Element& element);

}  // namespace lobatto
