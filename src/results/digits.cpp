#include "results/digits.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace lobatto {
namespace {

int decimal_exponent(double number) { return static_cast<int>(std::floor(std::log10(std::abs(number)))); }

/// The power of ten of the last digit that is printed.
int last_place(double error) { return decimal_exponent(error / 3); }

}  // namespace

std::string rounded_text(double value, double error) {
  if (!std::isnormal(error) || !std::isnormal(value)) return fmt::format("{:.8g}", value);
  const int place = std::max(last_place(error), decimal_exponent(value) - 14);
  const double unit = std::pow(10.0, place), rounded = std::round(value / unit) * unit;
  if (rounded == 0) return "0";
  const int exponent = decimal_exponent(rounded * (1 + 1e-15));
  if (exponent < -4 || exponent > 6) return fmt::format("{:.{}e}", rounded, exponent - place);
  return fmt::format("{:.{}f}", rounded, std::max(0, -place));
}

std::string error_text(double error) {
  if (!std::isnormal(error)) return fmt::format("{:g}", error);
  const double unit = std::pow(10.0, last_place(error));
  return fmt::format("{:g}", std::ceil(error / unit * (1 - 1e-12)) * unit);
}

std::string text_with_errors(std::span<const double> values, std::span<const double> errors, bool is_list) {
  std::vector<std::string> numbers, bars;
  for (std::size_t i = 0; i < values.size(); ++i) {
    numbers.push_back(rounded_text(values[i], errors.empty() ? 0 : errors[i]));
    if (!errors.empty()) bars.push_back(error_text(errors[i]));
  }
  const auto joined = [&](const std::vector<std::string>& texts) {
    return is_list ? fmt::format("({})", fmt::join(texts, ", ")) : texts.front();
  };
  return errors.empty() ? joined(numbers) : joined(numbers) + " +- " + joined(bars);
}

}  // namespace lobatto
