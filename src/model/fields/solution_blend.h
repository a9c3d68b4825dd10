#pragma once

#include "model/fields/solution.h"

namespace lobatto {

/// y = a x + b y, for two solutions of one linear problem, with their reactions and attachments. They may be the same.
void blend(Solution& y, double a, const Solution& x, double b);

}  // namespace lobatto
