#include "physics/heat/face_loads.h"

#include <algorithm>
#include <cmath>

#include "kernels/laws/heat.h"

namespace lobatto {
namespace {

/// Whether the test holds for any of the load's formulas.
template <class Test>
bool any_formula_of(const FaceLoad& load, const Test& test) {
  return test(load.flux) || test(load.coefficient) || test(load.ambient) ||
         (load.radiation && (test(load.radiation->emissivity) || test(load.radiation->ambient)));
}

/// A load's coefficients at one point.
struct LoadAtPoint {
  /// `remainder` is the low-order part that rounding has left out of the temperature.
  LoadAtPoint(const FaceLoad& load, const EvaluationPoint& where, double remainder)
      : flux(where.of(load.flux)), coefficient(where.of(load.coefficient)), ambient(where.of(load.ambient)) {
    // A flux may be steep enough in T for the remainder to matter.
    const double nudge = 1e-8 * std::abs(where.temperature);
    if (remainder != 0 && nudge > 0 && load.flux.depends_on(kernels::variable_temperature)) {
      const double lost = (load.flux(where.at, where.time, where.temperature + nudge) - flux) / nudge * remainder;
      if (std::isfinite(lost)) flux += lost;
    }
    if (!load.radiation) return;
    radiates = true;
    absolute_zero = load.radiation->absolute_zero;
    emission = where.of(load.radiation->emissivity) * load.radiation->stefan_boltzmann;
    irradiation = kernels::fourth_power(where.of(load.radiation->ambient) - absolute_zero);
  }

  /// The heat that enters per area.
  double inflow(double temperature, double remainder) const {
    const double convected = flux + coefficient * (ambient - temperature - remainder);
    return radiates ? convected + emission * (irradiation - kernels::fourth_power(temperature - absolute_zero))
                    : convected;
  }

  double flux, coefficient, ambient;
  bool radiates = false;
  double absolute_zero = 0, emission = 0, irradiation = 0;
};

}  // namespace

void find_heat_loss(const HeatModel& model, std::span<const EntityIndex::Entry> loads, const FaceState& face,
                    std::span<Point> densities) {
  std::fill(densities.begin(), densities.end(), Point{});
  const std::span<const double> temperatures = face.cell.values;
  for (const EntityIndex::Entry& entry : loads) {
    const FaceLoad& load = model.loads[entry.list];
    const auto at_point = [&](std::size_t point) {
      return LoadAtPoint(load, {face.positions[point], face.cell.time, temperatures[point]}, face.remainder(point));
    };
    const bool varies = any_formula_of(load, [](const Expression& one) { return !one.is_constant(); });
    LoadAtPoint here = at_point(0);
    for (std::size_t point = 0; point < densities.size(); ++point) {
      if (varies && point > 0) here = at_point(point);
      densities[point][0] -= here.inflow(temperatures[point], face.remainder(point));
    }
  }
}

bool loads_vary_in_space(const HeatModel& model) {
  return std::ranges::any_of(model.loads, [](const FaceLoad& load) {
    return any_formula_of(load, [](const Expression& one) { return one.varies_in_space(); });
  });
}

}  // namespace lobatto
