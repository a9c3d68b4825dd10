#include "estimate/quick_estimates.h"

namespace lobatto {

void find_singularities(Evidence& /*evidence*/) {}

}  // namespace lobatto
