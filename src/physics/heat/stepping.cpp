#include "physics/heat/stepping.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "expression/features/transitions.h"
#include "model/expression_forcing.h"
#include "model/points/point_paths.h"
#include "model/scalar/tensor_coefficient.h"

namespace lobatto {
namespace {

std::vector<Expression> all_expressions(const HeatCase& input, const HeatModel& model) {
  std::vector<Expression> all = model.expressions();
  if (model.coupling != nullptr) std::ranges::copy(model.coupling->forcings(), std::back_inserter(all));
  for (const PointsEntry& entry : input.points) {
    all.insert(all.end(), entry.at.begin(), entry.at.end());
    all.insert(all.end(), entry.load.begin(), entry.load.end());
    for (const auto& value : {entry.ground, entry.ambient})
      if (value) all.push_back(*value);
  }
  return all;
}

bool has_moving_points(const HeatModel& model) {
  return model.points.moving_count(PointRole::load) + model.points.moving_count(PointRole::ground) > 0;
}

/// Whether the coordinate changes other than by jumps.
bool moves_continuously(const Expression& coordinate, const VariableRanges& ranges) {
  if (coordinate.is_constant()) return false;
  const Sweep sweep(coordinate, kernels::variable_time, ranges);
  bool found = false;
  sweep.walk(0, ranges[kernels::variable_time].high, [&](const Panel& panel) {
    found = panel.smoothness == Smoothness::smooth && !sweep.is_flat(panel);
    return !found;
  });
  return found;
}

double least_diffusivity(const HeatModel& model, int block, int cell, const Point& at) {
  const HeatMaterial& material = model.materials[model.material_of[block][cell]];
  const EvaluationPoint here{at, 0, model.typical_temperature};
  const SymmetricMatrix k = tensor_at(material.conductivity, here);
  const int dimension = model.mesh->space_dimension;
  return std::min({k[0], k[dimension > 1 ? 3 : 0], k[dimension > 2 ? 5 : 0]}) /
         (here.of(material.density) * here.of(material.specific_heat));
}

}  // namespace

std::vector<std::unique_ptr<Forcing>> heat_forcings(const HeatCase& input, const HeatModel& model) {
  std::vector<std::unique_ptr<Forcing>> forcings;
  forcings.push_back(std::make_unique<ExpressionForcing>(all_expressions(input, model), model.ranges));
  if (has_moving_points(model))
    forcings.push_back(std::make_unique<PointPaths>(input, model.points, model.ranges,
                                                    std::bind_front(least_diffusivity, std::cref(model))));
  return forcings;
}

StepBounds step_bounds(const HeatCase& input, const HeatModel& model) {
  StepBounds bounds{!model.is_nonlinear()};
  for (const Expression& expression : model.exchange_expressions())
    for (const Interval& peak : peaks_of(expression, model.ranges))
      bounds.peaks.push_back({peak.low - model.datum, peak.high - model.datum});
  std::sort(bounds.peaks.begin(), bounds.peaks.end());
  bounds.peaks.erase(std::unique(bounds.peaks.begin(), bounds.peaks.end()), bounds.peaks.end());
  bounds.has_moving_peak = model.melts();  // a front is one, in the rate of melting
  for (const PointsEntry& entry : input.points)
    for (const Expression& coordinate : entry.at)
      bounds.has_moving_peak = bounds.has_moving_peak || moves_continuously(coordinate, model.ranges);
  if (model.absolute_zero) bounds.absolute_zero = *model.absolute_zero - model.datum;
  return bounds;
}

}  // namespace lobatto
