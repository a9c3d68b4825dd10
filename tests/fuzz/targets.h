#pragma once

#include <string_view>

namespace lobatto::test {

/// Gives bytes to one of our readers, and checks what it makes of them. True if it accepts them, and false if it
/// refuses them as bad input; anything else is an exception.
bool run_fuzz_target(std::string_view target, std::string_view bytes);

}  // namespace lobatto::test
