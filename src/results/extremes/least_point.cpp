#include "results/extremes/least_point.h"

#include <algorithm>
#include <array>

#include "base/election.h"

namespace lobatto {

void LeastPoint::add(const Point& at, double uncertainty) {
  uncertainty += 1e-15 * std::max({std::abs(at[0]), std::abs(at[1]), std::abs(at[2])});
  if (at[0] - uncertainty > limit_) return;
  limit_ = std::min(limit_, at[0] + uncertainty);
  candidates_.push_back({at, uncertainty});
}

Point LeastPoint::choose(const Communicator& communicator) {
  for (int axis = 0; axis < 3; ++axis) {
    double limit = HUGE_VAL;
    for (const Candidate& one : candidates_) limit = std::min(limit, one.at[axis] + one.uncertainty);
    limit = communicator.min(limit);
    std::erase_if(candidates_, [&](const Candidate& one) { return one.at[axis] - one.uncertainty > limit; });
  }
  std::array<double, 4> key{HUGE_VAL};
  for (const auto& [at, uncertainty] : candidates_) key = std::min(key, {uncertainty, at[0], at[1], at[2]});
  communicator.broadcast(key, rank_with_least(communicator, !candidates_.empty(), key));
  return {key[1], key[2], key[3]};
}

}  // namespace lobatto
