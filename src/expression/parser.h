#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "expression/expression.h"

namespace lobatto {

/// Compiles an expression, with the fields numbered as in `fields`. Throws an Error at `place` that names `key` and
/// points at the fault.
std::vector<kernels::Instruction> compile_expression(std::string_view text, const Parameters& parameters,
                                                     const GivenFields& fields, const Place& place,
                                                     std::string_view key);

std::vector<std::string> function_names();

/// The variables, `pi` and the functions. `floor` and `mod` are left out: format 1 lets parameters have those names.
std::vector<std::string> reserved_names();

}  // namespace lobatto
