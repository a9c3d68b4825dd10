#include "io/error_estimate.h"

#include <algorithm>
#include <numeric>

namespace lobatto {

const char* name_of(ErrorSource source) {
  return std::array{"space", "steps", "data", "facets", "earlier_stages", "solver"}.at(
      static_cast<std::size_t>(source));
}

std::vector<double> ErrorEstimate::total() const {
  std::vector<double> sums;
  for (const std::vector<double>& part : parts) {
    sums.resize(std::max(sums.size(), part.size()));
    for (std::size_t entry = 0; entry < part.size(); ++entry) sums[entry] += part[entry];
  }
  return sums;
}

ErrorSource ErrorEstimate::largest_source() const {
  return std::ranges::max(all_error_sources, {}, [&](ErrorSource source) {
    return std::accumulate((*this)[source].begin(), (*this)[source].end(), 0.0);
  });
}

}  // namespace lobatto
