// Results are evaluated on a few cells at once, with one cell in each lane of a SIMD register.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/cpu/pack.h"

/// Builds a function that works on Lanes, and all that it can inline, for AVX2 as well. The two builds pass Lanes by
/// value in different ways, so only functions that are always inlined may do that.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define LOBATTO_IN_LANES __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define LOBATTO_IN_LANES
#endif

namespace lobatto {

constexpr int lane_count = 4;

using Lanes = kernels::Pack<double, lane_count>;
using LanePoint = std::array<Lanes, 3>;

/// The cells of one block that share the lanes. What is computed for a cell does not depend on the others, to the bit.
struct LaneCells {
  std::array<int, lane_count> cells{};  ///< spare lanes repeat the last cell
  int count = 0;

  LaneCells() = default;
  explicit LaneCells(int cell) : count(1) { cells.fill(cell); }
  /// As many of the first cells of a list as fit.
  explicit LaneCells(std::span<const int> list)
      : count(static_cast<int>(std::min<std::size_t>(list.size(), lane_count))) {
    for (int lane = 0; lane < lane_count; ++lane) cells[lane] = list[std::min(lane, count - 1)];
  }

  int operator[](int lane) const { return cells[lane]; }
};

/// How many cells with this many points each are worth a thread's while.
inline std::int64_t cells_per_task(std::size_t points) {
  return lane_count * std::max<std::int64_t>(1, 2048 / static_cast<std::int64_t>(points));
}

/// number_of(lane) in each lane.
template <class NumberOf>
LOBATTO_HD Lanes lanes_of(const NumberOf& number_of) {
  return Lanes::of(Lanes::Register{number_of(0), number_of(1), number_of(2), number_of(3)});
}

inline void take_lane(std::span<const Lanes> all, int lane, std::vector<double>& numbers) {
  numbers.resize(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) numbers[i] = all[i].lane[lane];
}

/// As std::min and std::max, which give `a` if either is NaN.
LOBATTO_HD Lanes lesser(Lanes a, Lanes b) { return Lanes::of(b.lane < a.lane ? b.lane : a.lane); }
LOBATTO_HD Lanes greater(Lanes a, Lanes b) { return Lanes::of(a.lane < b.lane ? b.lane : a.lane); }

LOBATTO_HD Lanes lane_dot(const LanePoint& a, const LanePoint& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

LOBATTO_HD LanePoint lane_cross(const LanePoint& a, const LanePoint& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace lobatto
