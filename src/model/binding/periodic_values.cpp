#include "model/binding/periodic_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <tuple>

#include "base/exchange.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/describe.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/periodic_nodes.h"

namespace lobatto {
namespace {

/// One entry's constraint on a periodic node, at one of the node's positions.
struct PeriodicConstraint {
  std::int64_t node = 0;  ///< its global number
  int entry = 0;
  bool is_inner = false;  ///< the node is a fixed point, or is inside a fixed edge or face
  Point at{};
};

/// Two constraints on one node, at different positions, that must have the same value.
struct ConstraintPair {
  PeriodicConstraint first, second;
};

std::vector<bool> inner_nodes_of(const Element& element, int dimension) {
  std::vector<bool> inner(element.size(), true);
  if (dimension == 0) return inner;
  for (int side = 0; side < std::ssize(reference_cell(element.shape()).entities[dimension - 1]); ++side)
    for (const int node : element.closure(dimension - 1, side)) inner[node] = false;
  return inner;
}

/// Sends all constraints of a node to one rank. They are sorted by node, and then with the later entries first.
std::vector<PeriodicConstraint> gather_periodic_constraints(std::span<const FixedValue> entries, const Mesh& mesh) {
  const Space space = make_space(mesh, 3);  // the lowest degree with a node inside every face
  const std::vector<std::int32_t> is_periodic = mark_periodic_nodes(space);
  Mail<PeriodicConstraint> mail;
  for (int entry = 0; entry < std::ssize(entries); ++entry) {
    for (const Batch& batch : batches_of(mesh, entries[entry].groups)) {
      const ClosureNodes nodes(batch, space);
      const std::vector<bool> inner = inner_nodes_of(nodes.element(), batch.dimension);
      MappedPoints map(batch, nodes.element().nodes());
      for (const int cell : batch.cells) {
        const std::span<const Point> positions = map.positions(cell);
        for (int node = 0; node < nodes.size(); ++node) {
          if (is_periodic[nodes(cell, node)] == 0) continue;
          const std::int64_t number = space.global_number(nodes(cell, node));
          mail[home_rank(number, mesh.communicator)].push_back({number, entry, inner[node], positions[node]});
        }
      }
    }
  }
  std::vector<PeriodicConstraint> constraints = deliver(mesh.communicator, std::move(mail));
  std::sort(constraints.begin(), constraints.end(), [](const PeriodicConstraint& a, const PeriodicConstraint& b) {
    return std::tie(a.node, b.entry, b.is_inner, a.at) < std::tie(b.node, a.entry, a.is_inner, b.at);
  });
  return constraints;
}

/// Appends the pairs among the constraints of one node. Positions within `rounding` of each other count as the same.
void pair_constraints(std::span<const PeriodicConstraint> constraints, double rounding,
                      std::vector<ConstraintPair>& pairs) {
  const auto coincide = [&](const PeriodicConstraint& a, const PeriodicConstraint& b) {
    return length_of(difference(a.at, b.at)) <= rounding;
  };
  std::vector<PeriodicConstraint> applied;  // the constraint that applies at each position
  for (const PeriodicConstraint& constraint : constraints)
    if (std::none_of(applied.begin(), applied.end(),
                     [&](const PeriodicConstraint& one) { return coincide(one, constraint); }))
      applied.push_back(constraint);

  for (const PeriodicConstraint& constraint : applied) {
    const auto own = std::find_if(constraints.begin(), constraints.end(), [&](const PeriodicConstraint& one) {
      return one.entry == constraint.entry && !coincide(one, constraint);
    });
    if (own != constraints.end()) pairs.push_back({constraint, *own});
    if (!constraint.is_inner) continue;
    for (const PeriodicConstraint& other : applied) {
      if (coincide(other, constraint)) continue;
      // A point may override a side that passes through it, as on any mesh.
      const bool meets = std::any_of(constraints.begin(), constraints.end(), [&](const PeriodicConstraint& one) {
        return one.entry == other.entry && coincide(one, constraint);
      });
      if (other.is_inner || !meets) pairs.push_back({constraint, other});
    }
  }
}

std::vector<ConstraintPair> find_constraint_pairs(std::span<const FixedValue> entries, const Mesh& mesh) {
  const BoundingBox box = bounding_box(mesh);
  const double rounding = 1e-9 * length_of(difference(box.upper, box.lower)) + 1e-14 * length_of(box.upper);
  const std::vector<PeriodicConstraint> constraints = gather_periodic_constraints(entries, mesh);
  std::vector<ConstraintPair> pairs;
  for (auto first = constraints.begin(); first != constraints.end();) {
    const auto end =
        std::find_if(first, constraints.end(), [&](const PeriodicConstraint& one) { return one.node != first->node; });
    pair_constraints({first, end}, rounding, pairs);
    first = end;
  }
  return pairs;
}

/// The start and the end, the times in tables, and a golden-ratio sequence, which no periodic load can alias.
std::vector<double> times_to_compare(std::span<const FixedValue> entries, double end) {
  const auto is_timed = [](const FixedValue& entry) { return entry.value.depends_on(kernels::variable_time); };
  if (std::none_of(entries.begin(), entries.end(), is_timed)) return {0};
  std::vector<double> times{0, end};
  for (int i = 1; i <= 200; ++i) times.push_back(end * std::fmod(i * std::numbers::phi, 1));
  for (const FixedValue& entry : entries)
    for (const auto& [time, value] : entry.value.rows())
      if (is_timed(entry) && time > 0 && time < end) times.push_back(time);
  return times;
}

/// Whether the pair's values differ by more than `slack` and more than rounding explains: that of the values, of the
/// mesh's coordinates, or of pi written with six digits.
bool values_differ(std::span<const FixedValue> entries, const ConstraintPair& pair, double time, double slack) {
  std::array<double, 2> values{};
  const double period = length_of(difference(pair.first.at, pair.second.at));
  for (int side = 0; side < 2; ++side) {
    const PeriodicConstraint& constraint = side == 0 ? pair.first : pair.second;
    Point gradient{};
    values[side] = entries[constraint.entry].value.with_gradient(constraint.at, gradient, time);
    if (std::isfinite(length_of(gradient))) slack += 1e-5 * period * length_of(gradient);
    slack += 1e-14 * std::abs(values[side]);
  }
  return std::abs(values[0] - values[1]) > slack;
}

/// How much an entry's value varies over its groups and the times. Collective.
double spread_of(const FixedValue& entry, const Mesh& mesh, std::span<const double> times) {
  if (entry.value.is_constant()) return 0;
  if (!entry.value.depends_on(kernels::variable_time)) times = times.first(1);
  std::array<double, 2> peaks{};  // the maxima of the value and of its negative
  peaks.fill(std::numeric_limits<double>::lowest());
  for_each_point(batches_of(mesh, entry.groups), 2, [&](const Point& at) {
    for (const double time : times)
      if (const double value = entry.value(at, time); std::isfinite(value))
        peaks = {std::max(peaks[0], value), std::max(peaks[1], -value)};
  });
  mesh.communicator.reduce(std::span<double>(peaks), MPI_MAX);
  return std::max(peaks[0] + peaks[1], 0.0);
}

Error unequal_partners(std::span<const FixedValue> entries, const Mesh& mesh, ConstraintPair pair, double time) {
  // The later entry is named, unless it is a symmetry plane, which has no value of its own.
  if (pair.first.entry < pair.second.entry) std::swap(pair.first, pair.second);
  if (entries[pair.first.entry].value.key().empty()) std::swap(pair.first, pair.second);
  const Expression& here = entries[pair.first.entry].value;
  const Expression& there = entries[pair.second.entry].value;
  return input_error(
      here.place(),
      fmt::format("{} is {:.9g} at {}{}, but that point's periodic partner {} is fixed at {:.9g}", here.key(),
                  here(pair.first.at, time), describe_point(mesh, pair.first.at),
                  time > 0 ? fmt::format(" when t = {:.6g}", time) : "", describe_point(mesh, pair.second.at),
                  there(pair.second.at, time)),
      "Paired sides share their values: give them the same, or set `periodic: false` under mesh. For a step where a "
      "face crosses the period, give each half of the face an entry of its own.");
}

}  // namespace

void require_periodic_values(std::span<const FixedValue> entries, const Mesh& mesh, double end_time) {
  const auto is_like_first = [&](const FixedValue& entry) {
    return entry.value.is_constant() && entry.value({}) == entries.front().value({});
  };
  if (std::all_of(entries.begin(), entries.end(), is_like_first) || mesh.communicator.all(mesh.periodic.empty()))
    return;
  const std::vector<double> times = times_to_compare(entries, end_time);
  std::vector<ConstraintPair> pairs = find_constraint_pairs(entries, mesh);
  std::erase_if(pairs, [&](const ConstraintPair& pair) {
    return std::none_of(times.begin(), times.end(), [&](double time) { return values_differ(entries, pair, time, 0); });
  });
  if (mesh.communicator.all(pairs.empty())) return;

  // The tails of a narrow peak may differ by an amount that is negligible beside the peak.
  std::vector<double> spreads;
  spreads.reserve(entries.size());
  for (const FixedValue& entry : entries) spreads.push_back(spread_of(entry, mesh, times));
  mesh.communicator.together([&] {
    for (const double time : times)
      for (const ConstraintPair& pair : pairs)
        if (values_differ(entries, pair, time, 1e-5 * std::max(spreads[pair.first.entry], spreads[pair.second.entry])))
          throw unequal_partners(entries, mesh, pair, time);
  });
}

}  // namespace lobatto
