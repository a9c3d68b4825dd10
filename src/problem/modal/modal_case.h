#pragma once

#include "problem/case/case.h"

namespace lobatto {

/// The case with 0 for every load and fixed value, which modes do not depend on; a notice names those that were not.
/// Throws an Error for what a modal analysis cannot use.
Case unloaded_case(const Case& input);

}  // namespace lobatto
