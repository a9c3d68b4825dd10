#pragma once

#include <string_view>

namespace lobatto::test {

/// Gives bytes to one of our readers, and checks what it makes of them. It may accept them or refuse them as bad input;
/// anything else is an exception.
void run_fuzz_target(std::string_view target, std::string_view bytes);

}  // namespace lobatto::test
