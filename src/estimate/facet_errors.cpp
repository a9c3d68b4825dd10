#include "estimate/quick_estimates.h"

namespace lobatto {

void estimate_facet_errors(Evidence& /*evidence*/) {}

}  // namespace lobatto
