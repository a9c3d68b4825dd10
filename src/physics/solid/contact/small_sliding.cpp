#include "physics/solid/contact/small_sliding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "mesh/geometry/vectors.h"
#include "model/case/no_answer.h"

namespace lobatto {
namespace {

/// Half a cell is allowed, but within these parts of the width of the area that touches.
constexpr double least_allowance = 0.02, most_allowance = 0.1;
constexpr double most_turn = 0.1;  ///< in radians

double sliding_of(const PointState& state) {
  const Point& normal = state.trial.normal;
  return length_of(plus_scaled(state.motion, -dot(normal, state.motion), normal));
}

/// Those that touch, and those that might if they were paired anew.
bool is_near(const PointState& state) {
  return state.touch != Touch::open || state.trial.gap < 0.2 * sliding_of(state);
}

/// How far a pair's points have slid, at most, and how far they may. Collective.
std::array<double, 2> sliding_and_limit(const ContactPoints& points, std::span<const PointState> states, int pair) {
  std::array<double, 8> most{};  // the box as -lower and upper, the sliding, and the size of the faces
  std::fill_n(most.begin(), 6, -std::numeric_limits<double>::infinity());
  for (std::size_t i = 0; i < states.size(); ++i) {
    const ContactPoint& point = points.all()[i];
    if (point.pair != pair || !is_near(states[i])) continue;
    const Point& at = point.position;
    const std::array own{-at[0], -at[1], -at[2], at[0], at[1], at[2], sliding_of(states[i]), point.opposite.size};
    for (std::size_t k = 0; k < own.size(); ++k) most[k] = std::max(most[k], own[k]);
  }
  points.dofs().communicator().reduce(std::span<double>(most), MPI_MAX);
  if (most[6] == 0) return {};
  const double width = std::max(std::hypot(most[0] + most[3], most[1] + most[4], most[2] + most[5]), 2 * most[7]);
  return {most[6], std::clamp(most[7], least_allowance * width, most_allowance * width)};
}

/// The largest angle by which a face has turned, of those that touch all over. Collective.
double largest_turn(const ContactPoints& points, std::span<const PointState> states, int pair,
                    std::span<const Point> displacements) {
  std::vector<Point> flags(states.size());
  for (std::size_t i = 0; i < flags.size(); ++i) flags[i][0] = states[i].touch == Touch::open ? 0 : 1;
  const std::vector<Point> touches = points.at_nodes(pair, flags);
  const ContactSurface& slave = *points.surfaces()[pair].slave;
  double cosine = 1;
  for (const ContactSurface::Face& face : slave.faces())
    if (std::ranges::all_of(face.nodes, [&](std::int32_t node) { return touches[node][0] > 0; }))
      cosine = std::min(cosine, dot(slave.measure(face).normal, slave.measure(face, displacements).normal));
  return std::acos(std::max(points.dofs().communicator().min(cosine), -1.0));
}

}  // namespace

void require_small_sliding(const ContactPoints& points, std::span<const PointState> states,
                           std::span<const Point> displacements, const std::string& when) {
  for (int pair = 0; pair < std::ssize(points.surfaces()); ++pair) {
    const ContactPair& contact = *points.surfaces()[pair].pair;
    if (contact.is_rigid()) continue;
    const auto too_far = [&](const std::string& cause) {
      return NoAnswer(StopReason::unstable, contact.entry.place,
                      {when + cause,
                       "Contact between bodies is for small sliding. Mesh them where they come to touch, or "
                       "make one a rigid plane or sphere, along which the other may slide any distance."});
    };
    if (const auto [sliding, limit] = sliding_and_limit(points, states, pair); sliding > limit)
      throw too_far(
          fmt::format("the bodies of this contact slide by {:.3g}, and small sliding ends at {:.3g}", sliding, limit));
    if (points.dofs().communicator().all(displacements.empty())) continue;
    constexpr double degrees = 180 / std::numbers::pi;
    if (const double turn = largest_turn(points, states, pair, displacements); turn > most_turn)
      throw too_far(fmt::format("the faces of this contact turn by {:.3g} degrees, and small sliding ends at {:.2g}",
                                turn * degrees, most_turn * degrees));
  }
}

}  // namespace lobatto
