#include "io/sweep/point_result.h"

#include <fmt/core.h>

#include <array>

namespace lobatto {

const char* name_of(PointStatus status) {
  return std::array{"pending", "converged", "diverged", "inaccurate", "failed", "interrupted"}.at(
      static_cast<std::size_t>(status));
}

std::string folder_of_point(std::size_t point) { return fmt::format("point-{:03}", point + 1); }

}  // namespace lobatto
