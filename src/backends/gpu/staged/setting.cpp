#include "backends/gpu/staged/setting.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>
#include <string_view>

#include "base/error.h"

namespace lobatto::staged {

std::optional<int> count_from_environment(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return std::nullopt;
  const std::string_view text = value;
  int count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc{} || end != text.data() + text.size() || count < 0)
    throw input_error({}, fmt::format("the environment variable {} is '{}'", variable, text),
                      "Set it to a whole number from 0 to 2147483647, or unset it.");
  return count;
}

}  // namespace lobatto::staged
