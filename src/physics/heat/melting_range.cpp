#include "physics/heat/melting_range.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "base/log.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

bool velocity_has_time(const HeatMaterial& material) {
  return std::ranges::any_of(material.velocity,
                             [](const Expression& one) { return one.depends_on(kernels::variable_time); });
}

/// The narrowest range that one cell can carry, over latent heat / specific heat. A body that freezes along its whole
/// length needs a few nodes' worth of that; less where conduction prevails. With narrower ranges the equations were
/// found to have no solution. A velocity that changes counts as fast.
double least_relative_range(const HeatModel& model, const HeatMaterial& material, std::span<const Point> nodes,
                            int degree) {
  Point middle{};
  for (const Point& node : nodes)
    for (int i = 0; i < 3; ++i) middle[i] += node[i] / static_cast<double>(nodes.size());
  const EvaluationPoint here{middle, 0, material.latent_heat->solidus};
  Point velocity{here.of(material.velocity[0]), here.of(material.velocity[1]), here.of(material.velocity[2])};
  if (velocity_has_time(material) && dot(velocity, velocity) == 0) velocity = {1, 1, 1};

  // Both lengths are along the flow, and times the speed.
  const auto [first, last] = std::ranges::minmax(nodes, {}, [&](const Point& node) { return dot(node, velocity); });
  const double spacing = (dot(last, velocity) - dot(first, velocity)) / degree;
  double length = 0;
  for (int i = 0; i < 3; ++i) length += std::abs(velocity[i]) * model.ranges[i].width();
  const double peclet =
      here.of(material.density) * here.of(material.specific_heat) * spacing / (2 * here.of(material.conductivity[0]));
  const double least = std::min(3 * spacing / length, velocity_has_time(material) ? 1 : peclet / 4);
  return least > 0 ? least : 0;  // a bad coefficient is reported later
}

double mean_relative_range(const HeatModel& model, int index, int degree) {
  const Mesh& mesh = *model.mesh;
  std::array<double, 2> sum_and_count{};
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      if (model.material_of[block][cell] != index) continue;
      sum_and_count[0] +=
          least_relative_range(model, model.materials[index], mesh.blocks[block].coordinates_of(cell), degree);
      sum_and_count[1] += 1;
    }
  mesh.communicator.reduce(std::span<double>(sum_and_count), MPI_SUM);
  mesh.communicator.broadcast(sum_and_count);  // so that all ranks round alike
  return sum_and_count[0] / std::max(sum_and_count[1], 1.0);
}

std::vector<double> plain_temperatures(const HeatCase& input, const HeatModel& model) {
  std::vector<double> given{model.given.low, model.given.high};
  for (const FixedValue& fixed : model.fixed)
    if (fixed.value.is_constant()) given.push_back(fixed.value({}));
  if (input.time.initial && input.time.initial->is_constant()) given.push_back((*input.time.initial)({}));
  return given;
}

/// Adds up to `extra` to the range, such that each of the `given` temperatures keeps its liquid fraction: a melt that
/// enters at its melting point must bring all its latent heat.
LatentHeat widened(LatentHeat latent, double extra, const std::vector<double>& given) {
  const double range = latent.liquidus - latent.solidus;
  double room_below = std::numeric_limits<double>::infinity(), room_above = room_below;
  for (const double temperature : given) {
    if (temperature >= latent.liquidus) {
      room_above = std::min(room_above, temperature - latent.liquidus);
    } else if (temperature <= latent.solidus) {
      room_below = std::min(room_below, latent.solidus - temperature);
    } else {
      room_below = std::min(room_below, extra * (temperature - latent.solidus) / range);
      room_above = std::min(room_above, extra * (latent.liquidus - temperature) / range);
    }
  }
  latent.solidus -= std::min(room_below, std::max(extra / 2, extra - room_above));
  latent.liquidus += std::min(room_above, std::max(extra / 2, extra - room_below));
  return latent;
}

/// The rise in temperature that would take as much heat as melting does.
double equivalent_rise(const HeatMaterial& material, const VariableRanges& ranges) {
  const Point middle{ranges[0].middle(), ranges[1].middle(), ranges[2].middle()};
  return material.latent_heat->energy / material.specific_heat(middle, 0, material.latent_heat->solidus);
}

void widen_range(const HeatCase& input, HeatModel& model, int index) {
  HeatMaterial& material = model.materials[index];
  if (std::ranges::any_of(material.velocity, &Expression::awaits_fields)) return;
  LatentHeat& latent = *material.latent_heat;
  const double least = equivalent_rise(material, model.ranges) * mean_relative_range(model, index, input.degree.value);
  const double extra = least - (latent.liquidus - latent.solidus);
  if (!(extra > 0) || !std::isfinite(extra)) return;
  latent = widened(latent, extra, plain_temperatures(input, model));
  log::notice(fmt::format(
      "material {} moves, and this mesh cannot carry so narrow a melting range, so it melts from {:.6g} to {:.6g}; "
      "shorter cells along the flow narrow that",
      index + 1, latent.solidus, latent.liquidus));
}

/// Quadrature points are the more accurate for a wide melting range, and nodes are far faster for a narrow one.
HeatMaterial::Storage latent_storage_of(const HeatMaterial& material, const VariableRanges& ranges) {
  const double range = material.latent_heat->liquidus - material.latent_heat->solidus;
  const bool is_wide = equivalent_rise(material, ranges) <= 10 * range;
  return is_wide || material.density.depends_on(kernels::variable_time) ? HeatMaterial::Storage::at_points
                                                                        : HeatMaterial::Storage::at_nodes;
}

}  // namespace

void resolve_melting_ranges(const HeatCase& input, HeatModel& model) {
  for (int index = 0; index < std::ssize(model.materials); ++index) {
    HeatMaterial& material = model.materials[index];
    if (!material.melts()) continue;
    if (material.moves()) widen_range(input, model, index);
    if (input.analysis == Analysis::transient) material.latent_storage = latent_storage_of(material, model.ranges);
  }
}

}  // namespace lobatto
