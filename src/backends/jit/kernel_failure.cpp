#include "backends/jit/kernel_failure.h"

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace lobatto {

KernelFailure system_failure(const std::string& what) {
  const int code = errno;
  return KernelFailure{what + ": " + std::generic_category().message(code)};
}

std::string first_error(const std::string& log) {
  const std::size_t first_word = log.find_first_not_of(" \t\r\n");
  if (first_word == std::string::npos) return "it gave no reason; check that TMPDIR can be written and has room";
  const std::size_t error = std::min(log.find("error:"), log.find("error   :"));  // the latter is ptxas's
  const std::size_t break_before = log.rfind('\n', error == std::string::npos ? first_word : error);
  const std::size_t start = break_before == std::string::npos ? 0 : break_before + 1;
  constexpr std::size_t longest = 600;
  return log.substr(start, std::min(log.find('\n', start) - start, longest));
}

}  // namespace lobatto
