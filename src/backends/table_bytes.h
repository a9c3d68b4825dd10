#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "backends/term.h"

namespace lobatto {

/// The numbers as they lie in memory in this precision.
inline std::vector<std::byte> bytes_in(Precision precision, std::span<const double> numbers) {
  const auto copy = [](std::span<const std::byte> bytes) { return std::vector(bytes.begin(), bytes.end()); };
  if (precision == Precision::fp64) return copy(std::as_bytes(numbers));
  const std::vector<float> rounded(numbers.begin(), numbers.end());
  return copy(std::as_bytes(std::span(rounded)));
}

}  // namespace lobatto
