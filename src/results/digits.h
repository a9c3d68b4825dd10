// Numbers, printed to the digits that they have.
#pragma once

#include <span>
#include <string>

namespace lobatto {

/// Rounded at the last digit of error_text(error); to 8 digits if the error is 0 or not finite.
std::string rounded_text(double value, double error);

/// Rounded up to one digit, or to two if the first is 1 or 2.
std::string error_text(double error);

/// "1.25 +- 0.03", or "(1.25, 0.1) +- (0.03, 0.2)" for a list. Without errors, the values alone.
std::string text_with_errors(std::span<const double> values, std::span<const double> errors, bool is_list);

}  // namespace lobatto
