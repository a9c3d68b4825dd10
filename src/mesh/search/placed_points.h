#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/search/locate.h"

namespace lobatto {

/// Located points, each assigned to the rank that owns its cell. It moves values between two orderings: the points that
/// a rank asked for ("given"), in its order, and the points in its own cells ("held").
class PlacedPoints {
 public:
  struct Held {
    int block = 0;
    int cell = 0;
    Point reference{};
  };

  /// `given` is this rank's result from a PointLocator. Points that were not found take no part. Collective.
  PlacedPoints(const Communicator& communicator, std::span<const Location> given);

  /// The points in this rank's cells: by block, then cell, then the giving rank and its order.
  std::span<const Held> held() const { return held_; }
  std::span<const Held> held_in(int block) const;

  bool was_found(std::size_t given_point) const { return found_[given_point]; }

  /// From [given point][width] to [held point][width]. Collective.
  std::vector<double> to_owners(std::span<const double> values, int width = 1) const;
  /// From [held point][width] to [given point][width], with NaN for points that were not found. Collective.
  std::vector<double> to_requesters(std::span<const double> values, int width = 1) const;

 private:
  /// The points that go to one rank, or come from it, in the order of their message.
  struct Route {
    int rank = 0;
    std::vector<std::size_t> points;
  };

  std::vector<double> carry(std::span<const double> values, int width, std::span<const Route> from,
                            std::span<const Route> to, std::size_t count) const;

  Communicator communicator_;
  std::vector<bool> found_;
  std::vector<Held> held_;
  std::vector<Route> given_routes_;
  std::vector<Route> held_routes_;
};

}  // namespace lobatto
