#include "base/wording.h"

#include <fmt/core.h>

#include <cmath>

namespace lobatto {

std::string grouped(std::int64_t number) {
  std::string digits = std::to_string(number);
  for (std::ptrdiff_t at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, 1, ',');
  return digits;
}

std::string counted(std::int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string megabytes(double bytes) {
  const double count = std::ceil(bytes / 1e6);
  return (count < 1e15 ? grouped(static_cast<std::int64_t>(count)) : fmt::format("{:.3g}", count)) + " MB";
}

}  // namespace lobatto
