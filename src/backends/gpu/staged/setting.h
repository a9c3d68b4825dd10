#pragma once

#include <optional>

namespace lobatto::staged {

/// The count in an environment variable, if it is set and not empty. Anything but a whole number is an Error.
std::optional<int> count_from_environment(const char* variable);

}  // namespace lobatto::staged
