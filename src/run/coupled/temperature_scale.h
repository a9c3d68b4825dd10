#pragma once

#include "model/case/case.h"

namespace lobatto {

/// On its own, a heat case may leave out what is plain from its other temperatures, such as a start from 0. That is no
/// longer plain once `user` takes its result. Throws an Error for the first such key that is missing.
void require_stated_temperatures(const Case& heat, const Case& user);

}  // namespace lobatto
