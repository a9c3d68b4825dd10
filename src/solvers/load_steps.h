#pragma once

#include <algorithm>
#include <cmath>

namespace lobatto {

/// The load factors from 0 to 1: equal steps, of which one that fails is halved until it succeeds. Steps grow back as
/// they get easy, and always land on the equal ones.
class LoadSteps {
 public:
  /// In units of which an equal step has `whole`. The stride is a power of two, so all sums are exact.
  struct Position {
    double reached = 0;
    double stride = whole;
  };

  explicit LoadSteps(int count) : end_(count * whole) {}

  bool is_done() const { return position_.reached == end_; }
  double reached() const { return position_.reached / end_; }
  /// The factor to try.
  double next() const { return (position_.reached + position_.stride) / end_; }

  void accept(bool was_easy) {
    position_.reached += position_.stride;
    if (was_easy && std::fmod(position_.reached, 2 * position_.stride) == 0)
      position_.stride = std::min(2 * position_.stride, whole);
  }

  /// The smallest step is small beside the load reached too, so that a body that fails under a tiny fraction of its
  /// load is told that fraction just as closely.
  bool can_cut_back() const {
    return position_.stride > std::clamp(position_.reached * finest_fraction, shortest, 1.0);
  }
  bool is_very_short() const { return position_.stride <= 1; }
  void cut_back() { position_.stride /= 2; }

  Position& position() { return position_; }

 private:
  static constexpr double whole = 0x1p14;
  static constexpr double finest_fraction = 0x1p-15;
  static constexpr double shortest = 0x1p-36;

  double end_;
  Position position_;
};

}  // namespace lobatto
