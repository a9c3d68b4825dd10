#include "physics/heat/material_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "expression/features/transitions.h"
#include "kernels/laws/heat_material.h"

namespace lobatto {
namespace {

/// A kernels::NumberList of these temperatures, less the datum.
Expression list_of(const std::vector<double>& temperatures, double datum = 0) {
  std::vector<std::array<double, 2>> rows;
  rows.reserve(temperatures.size());
  for (const double temperature : temperatures) rows.push_back({temperature - datum, 0});
  return rows.empty() ? Expression() : Expression::table(rows, kernels::variable_temperature, {}, {});
}

std::vector<double> capacity_knots(const HeatMaterial& material, const VariableRanges& ranges) {
  std::vector<double> knots = temperature_knots(material.density, ranges);
  const std::vector<double> more = temperature_knots(material.specific_heat, ranges);
  knots.insert(knots.end(), more.begin(), more.end());
  std::sort(knots.begin(), knots.end());
  return knots;
}

/// The jumps of the coefficients, and their transitions that are hardly wider.
std::vector<Interval> jumps_of(std::span<const Expression> coefficients, const HeatModel& model) {
  std::vector<Interval> jumps;
  for (const Transition& transition : transitions_of(coefficients, model.ranges))
    if (window_around(transition.range, model).width() > 2 * transition.range.width())
      jumps.push_back(transition.range);
  return jumps;
}

void add_kinks(const Expression& coefficient, const HeatModel& model, std::vector<Interval>& kinks) {
  if (!coefficient.depends_on(kernels::variable_temperature)) return;
  const std::vector<std::array<double, 2>> rows = coefficient.rows();
  for (const auto& row : rows) kinks.push_back({row[0], row[0]});
  if (!rows.empty()) return;
  // A formula is searched only around the case's temperatures, since a periodic one has no end of panels.
  const double reach = 1e4 * std::max(1.0, model.given.width());
  int panels_left = 20000;
  Sweep(coefficient, kernels::variable_temperature, model.ranges)
      .walk(model.datum - reach, model.datum + reach, [&](const Panel& panel) {
        if (panel.smoothness != Smoothness::smooth) kinks.push_back({panel.from, panel.to});
        return --panels_left > 0;
      });
}

/// Both ends of each feature's window, ascending. Windows that overlap meet halfway.
Expression list_of_windows(std::vector<Interval> features, const HeatModel& model) {
  std::ranges::sort(features, {}, &Interval::low);
  std::vector<double> ends;
  double last_feature = 0;
  for (const Interval& feature : features) {
    const Interval window = window_around(feature, model);
    if (ends.empty() || window.low > ends.back()) {
      ends.insert(ends.end(), {window.low, window.high});
    } else if (feature.low - last_feature > (window.high - feature.high) / 10) {
      ends.back() = (last_feature + feature.low) / 2;
      ends.insert(ends.end(), {ends.back(), window.high});
    } else {
      ends.back() = std::max(ends.back(), window.high);
    }
    last_feature = ends.size() == 2 ? feature.high : std::max(last_feature, feature.high);
  }
  return list_of(ends);
}

void set_flow_columns(const HeatMaterial& material, const HeatModel& model, std::vector<Expression>& row) {
  using namespace kernels;
  std::ranges::copy(material.velocity, row.begin() + cell_velocity);
  std::ranges::copy(material.velocity, row.begin() + cell_mid_velocity);
  row[cell_present_density] = material.density;
  row[cell_present_specific_heat] = material.specific_heat;
  row[cell_varies_in_space] =
      Expression(std::ranges::any_of(material.conductivity, &Expression::varies_in_space) ? 1 : 0);

  std::vector<Interval> kinks = jumps_of(material.conductivity, model);
  std::vector<Interval> jumps = jumps_of(std::array{material.density, material.specific_heat}, model);
  jumps.insert(jumps.end(), kinks.begin(), kinks.end());
  for (const Expression& entry : material.conductivity) add_kinks(entry, model, kinks);
  row[cell_jumps] = list_of_windows(jumps, model);
  row[cell_kinks] = list_of_windows(kinks, model);
}

std::vector<Expression> material_row(const HeatMaterial& material, const HeatModel& model, HeatTerms terms) {
  using namespace kernels;
  std::vector<Expression> row(cell_conductivity, Expression());
  row[cell_reaction] = material.reaction;
  row[cell_source] = material.source;
  row[cell_density] = material.density;
  row[cell_specific_heat] = material.specific_heat;
  row[cell_datum] = Expression(model.datum);
  row[cell_knots] = list_of(capacity_knots(material, model.ranges), model.datum);
  row[cell_transitions] = list_of(conductivity_transitions(material, model), model.datum);
  if (terms == HeatTerms::cells ? material.latent_storage == HeatMaterial::Storage::at_points : material.melts()) {
    row[cell_latent_heat] = Expression(material.latent_heat->energy);
    row[cell_solidus] = Expression(material.latent_heat->solidus - model.datum);
    row[cell_liquidus] = Expression(material.latent_heat->liquidus - model.datum);
  }
  if (terms == HeatTerms::carried && material.moves()) set_flow_columns(material, model, row);
  row.insert(row.end(), material.conductivity.begin(), material.conductivity.end());
  return row;
}

}  // namespace

std::shared_ptr<DeviceExpressions> material_table(const HeatModel& model, Device& device, HeatTerms terms) {
  std::vector<std::vector<Expression>> rows;
  rows.reserve(model.materials.size());
  for (const HeatMaterial& material : model.materials) rows.push_back(material_row(material, model, terms));
  return std::make_shared<DeviceExpressions>(device, rows, kernels::cell_conductivity + 6);
}

void set_material_times(DeviceExpressions& table, const StageTime& stage_time) {
  using namespace kernels;
  table.set_variable(variable_time, stage_time.time);
  for (const int column :
       {+cell_density, +cell_specific_heat, +cell_mid_velocity, cell_mid_velocity + 1, cell_mid_velocity + 2})
    table.set_variable(variable_time, stage_time.capacity_time, column);
  table.set_constant(cell_shift, stage_time.shift);
}

std::vector<double> conductivity_transitions(const HeatMaterial& material, const HeatModel& model) {
  const double widest = std::max(model.given.width(), 50.0) / 2;
  std::vector<double> ends;
  for (const Transition& transition : transitions_of(material.conductivity, model.ranges)) {
    const Interval& range = transition.range;
    // Rounding must not put an end on the wrong side of a jump.
    const double margin = 1e-13 * (std::abs(range.low) + std::abs(model.datum));
    if (range.width() < widest)
      ends.insert(ends.end(), {std::max(range.low - margin, ends.empty() ? -1e300 : ends.back()), range.high + margin});
  }
  return ends;
}

Interval window_around(const Interval& feature, const HeatModel& model) {
  const double differences = std::max(model.given.width(), std::abs(feature.middle() - model.datum));
  const double margin = std::max(0.005 * differences, 1e-6 * (1 + std::abs(feature.middle())));
  return {feature.low - margin, feature.high + margin};
}

}  // namespace lobatto
