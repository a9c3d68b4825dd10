#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "expression/expression.h"

namespace lobatto {

/// Compiles an expression. Throws an Error at `place` that names `key` and points at the fault.
std::vector<kernels::Instruction> compile_expression(std::string_view text, const Parameters& parameters,
                                                     const Place& place, std::string_view key);

std::vector<std::string> function_names();

/// The variables, `pi` and the functions.
std::vector<std::string> reserved_names();

}  // namespace lobatto
