#include "estimate/quick_estimates.h"

namespace lobatto {

void estimate_space_errors(Evidence& /*evidence*/) {}

}  // namespace lobatto
