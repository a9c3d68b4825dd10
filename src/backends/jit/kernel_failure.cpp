#include "backends/jit/kernel_failure.h"

#include <algorithm>

namespace lobatto {

std::string first_error(const std::string& log) {
  const std::size_t error = std::min(log.find("error:"), log.find("error   :"));  // the latter is ptxas's
  const std::size_t break_before = error == std::string::npos ? error : log.rfind('\n', error);
  const std::size_t start = break_before == std::string::npos ? 0 : break_before + 1;
  constexpr std::size_t longest = 600;
  return log.substr(start, std::min(log.find('\n', start) - start, longest));
}

}  // namespace lobatto
