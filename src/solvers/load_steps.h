#pragma once

#include <algorithm>
#include <cstdint>

namespace lobatto {

/// The load factors from 0 to 1: equal steps, of which one that fails is halved until it succeeds. Steps grow back as
/// they get easy, and always land on the equal ones.
class LoadSteps {
 public:
  static constexpr int most_halvings = 14;

  /// In the smallest steps.
  struct Position {
    std::int64_t reached = 0;
    std::int64_t stride = whole;
  };

  explicit LoadSteps(int count) : end_(count * whole) {}

  bool is_done() const { return position_.reached == end_; }
  double reached() const { return factor_of(position_.reached); }
  /// The factor to try.
  double next() const { return factor_of(position_.reached + position_.stride); }

  void accept(bool was_easy) {
    position_.reached += position_.stride;
    if (was_easy && position_.reached % (2 * position_.stride) == 0)
      position_.stride = std::min(2 * position_.stride, whole);
  }

  bool can_cut_back() const { return position_.stride > 1; }
  void cut_back() { position_.stride /= 2; }

  Position& position() { return position_; }

 private:
  static constexpr std::int64_t whole = std::int64_t{1} << most_halvings;

  double factor_of(std::int64_t steps) const { return static_cast<double>(steps) / static_cast<double>(end_); }

  std::int64_t end_;
  Position position_;
};

}  // namespace lobatto
