#include "problem/results/reductions.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/election.h"
#include "problem/sampling/mapped_points.h"

namespace lobatto {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Solutions on different rank counts differ by about this much, and that must not move the reported place.
constexpr double tie_tolerance = 1e-9;

const std::vector<Point>& nodes_of(const Batch& batch, const NodalValues& solution) {
  return lagrange_element(batch.entity().shape, solution.space->degree).nodes();
}

/// Of `sign` times the field.
struct Peaks {
  std::vector<std::vector<double>> by_entity;  ///< [batch][cell]
  double highest = -infinity;
  double magnitude = 0;  ///< infinite if any value is not finite
};

Peaks find_peaks(double sign, const Field& field, const NodalValues& solution, std::span<const Batch> batches) {
  Peaks peaks;
  for (const Batch& batch : batches) {
    FieldSampler sampler(field, solution, batch.block, batch.in_cell(nodes_of(batch, solution)));
    std::vector<double>& list = peaks.by_entity.emplace_back();
    for (const int cell : batch.cells) {
      double low = infinity;
      double high = -infinity;
      double sum = 0;  // min and max would drop a NaN
      for (const double value : sampler(cell)) {
        low = std::min(low, value);
        high = std::max(high, value);
        sum += value;
      }
      list.push_back(sign > 0 ? high : -low);
      peaks.highest = std::max(peaks.highest, list.back());
      peaks.magnitude = std::isnan(sum) ? infinity : std::max({peaks.magnitude, high, -low});
    }
  }
  return peaks;
}

/// Rounded coordinates come first, so that the last bit of x does not outrank y.
using PlaceKey = std::array<double, 6>;

PlaceKey key_of(const Point& at) {
  const auto rounded = [&](int i) { return static_cast<double>(static_cast<float>(at[i])); };
  return {rounded(0), rounded(1), rounded(2), at[0], at[1], at[2]};
}

/// The first node of the batch, or `first` if it comes before, at which `sign` times the field reaches `level`.
PlaceKey first_reaching(double level, double sign, const Field& field, const NodalValues& solution, const Batch& batch,
                        std::span<const double> peaks, PlaceKey first) {
  FieldSampler sampler(field, solution, batch.block, batch.in_cell(nodes_of(batch, solution)));
  MappedPoints map(batch, nodes_of(batch, solution));
  for (std::size_t member = 0; member < batch.cells.size(); ++member) {
    if (peaks[member] < level) continue;
    const std::span<const double> values = sampler(batch.cells[member]);
    const std::span<const Point> positions = map.positions(batch.cells[member]);
    for (std::size_t node = 0; node < values.size(); ++node)
      if (sign * values[node] >= level) first = std::min(first, key_of(positions[node]));
  }
  return first;
}

}  // namespace

std::vector<double> integrate(const Field& field, const NodalValues& solution, std::span<const Batch> batches,
                              int count) {
  const std::size_t components = field.components;
  std::vector<long double> totals(components);
  for (const Batch& batch : batches) {
    MappedRule rule(batch, count);
    FieldSampler sampler(field, solution, batch.block, batch.in_cell(rule.points()));
    for (const int cell : batch.cells) {
      const std::span<const double> weights = rule.weights(cell);
      const std::span<const double> values = sampler(cell);
      for (std::size_t component = 0; component < components; ++component) {
        double sum = 0;
        for (std::size_t point = 0; point < weights.size(); ++point)
          sum += weights[point] * values[point * components + component];
        totals[component] += sum / batch.sides;
      }
    }
  }
  std::vector<double> integrals(totals.begin(), totals.end());
  solution.space->mesh->communicator.reduce(std::span(integrals), MPI_SUM);
  return integrals;
}

PlacedValue find_extreme(Extreme extreme, const Field& field, const NodalValues& solution,
                         std::span<const Batch> batches) {
  const Communicator& communicator = solution.space->mesh->communicator;
  const double sign = extreme == Extreme::max ? 1 : -1;
  const Peaks peaks = find_peaks(sign, field, solution, batches);
  const double highest = communicator.max(peaks.highest);
  const double magnitude = communicator.max(peaks.magnitude);
  if (!std::isfinite(highest + magnitude)) return {std::numeric_limits<double>::quiet_NaN(), std::nullopt};

  const double level = highest - tie_tolerance * magnitude;
  PlaceKey first = key_of({infinity, infinity, infinity});
  for (std::size_t batch = 0; batch < batches.size(); ++batch)
    first = first_reaching(level, sign, field, solution, batches[batch], peaks.by_entity[batch], first);
  communicator.broadcast(first, rank_with_least(communicator, true, first));
  return {sign * highest, Point{first[3], first[4], first[5]}};
}

}  // namespace lobatto
