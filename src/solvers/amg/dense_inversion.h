#pragma once

#include <vector>

#include "backends/array.h"

namespace lobatto::amg {

/// The rows [first, first + count) of the inverse of a dense symmetric matrix. Throws an Error unless it is positive
/// definite.
Array<double> rows_of_inverse(Device& device, std::vector<double> dense, int size, int first, int count);

}  // namespace lobatto::amg
