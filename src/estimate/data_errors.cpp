#include "estimate/quick_estimates.h"

namespace lobatto {

void estimate_data_errors(Evidence& /*evidence*/) {}

}  // namespace lobatto
