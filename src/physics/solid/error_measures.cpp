#include "physics/solid/error_measures.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "model/fields/solution_sampler.h"
#include "model/points/loaded_cells.h"
#include "physics/solid/connections/connections.h"

namespace lobatto {
namespace {

using LaneGradient = std::array<LanePoint, 3>;

[[gnu::noinline]] void put_hoop_strain(const SolidModel& model, SolutionSampler& solution, std::size_t point,
                                       LaneGradient& gradient) {
  const Lanes& radius = solution.map().positions()[3 * point];
  const Lanes& radial = solution.values()[2 * point];
  for (int lane = 0; lane < lane_count; ++lane)
    gradient[2][2].lane[lane] = model.hoop_strain(radius.lane[lane], radial.lane[lane], gradient[0][0].lane[lane]);
}

/// Replaces a displacement's gradient by Almansi's strain, (H + H^T - H^T H) / 2, where H is the gradient by the
/// deformed coordinates.
LOBATTO_HD void to_almansi_strain(LaneGradient& g) {
  LaneGradient f = g, h;
  for (int i = 0; i < 3; ++i) f[i][i] += 1;
  for (int j = 0; j < 3; ++j) {
    const LanePoint column = lane_cross(f[(j + 1) % 3], f[(j + 2) % 3]);
    const Lanes factor = 1 / lane_dot(f[j], column);
    for (int i = 0; i < 3; ++i) h[j][i] = lane_dot(g[i], column) * factor;  // transposed
  }
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) g[i][j] = 0.5 * (h[i][j] + h[j][i] - lane_dot(h[i], h[j]));
}

/// From the stresses in the first half of `result`.
LOBATTO_IN_LANES void pair_with_strains(const SolidModel& model, bool is_finite, SolutionSampler& solution,
                                        std::span<Lanes> result) {
  const std::span<const LanePoint> gradients = solution.gradients();
  const std::size_t dimension = solution.components();
  for (std::size_t point = solution.point_count(); point-- > 0;) {
    LaneGradient g{};
    for (std::size_t i = 0; i < 3; ++i)
      if (i < dimension) g[i] = gradients[point * dimension + i];
    if (model.is_axisymmetric()) put_hoop_strain(model, solution, point, g);
    if (is_finite) to_almansi_strain(g);
    Lanes* pair = &result[12 * point];
    for (int i = 0; i < 3; ++i) {
      const int next = (i + 1) % 3;
      pair[i] = result[6 * point + i];
      pair[3 + i] = std::numbers::sqrt2 * result[6 * point + 3 + i];
      pair[6 + i] = g[i][i];
      pair[9 + i] = (g[i][next] + g[next][i]) * (std::numbers::sqrt2 / 2);
    }
  }
}

/// Whether nothing but the supports and the springs on faces takes up the loads, and those do not follow the body.
bool has_plain_balance(const Case& input, const SolidModel& model, bool is_finite) {
  const auto presses = [](const SurfaceLoad& load) { return !load.pressure.is_zero(); };
  const bool loads_follow = is_finite && (model.spin || std::ranges::any_of(model.loads, presses));
  return (input.analysis == Analysis::steady || input.analysis == Analysis::quasistatic) && !loads_follow &&
         !model.points.has(PointRole::ground) && !model.connections->cycle;
}

bool is_resultant_balanced(const SolidModel& model, bool is_finite, const ReportEntry& report, int entry) {
  const bool is_force = report.keys.find("reaction") != nullptr;
  if (!is_force && (is_finite || report.keys.find("moment") == nullptr)) return false;
  if (!is_force && model.mesh->communicator.any(!model.mesh->periodic.empty())) return false;
  if (model.is_axisymmetric() && (!is_force || entry == 0)) return false;
  std::vector<EntityList> outlets;
  for (const Support& support : model.supports)
    if (!is_force || support.surface || support.direction[entry] != 0) append_members(support.groups, outlets);
  for (const SurfaceLoad& load : model.loads)
    if (!load.spring.is_zero()) outlets.push_back({load.dimension, load.faces});
  return covers(report, *model.mesh, outlets);
}

}  // namespace

Field stress_with_strain(const SolidModel& model, Field stress, bool is_finite) {
  stress.components = 12;
  stress.compute = [&model, is_finite, stresses = std::move(stress.compute)](SolutionSampler& solution,
                                                                             std::span<Lanes> result) {
    stresses(solution, result.first(result.size() / 2));
    pair_with_strains(model, is_finite, solution, result);
  };
  return stress;
}

std::shared_ptr<const OwnAdjoints> solid_adjoints(const Case& input, const SolidModel& model, bool is_finite) {
  const auto is_balanced = [&input, &model, is_finite](const ReportEntry& report, int entry) {
    return has_plain_balance(input, model, is_finite) && is_resultant_balanced(model, is_finite, report, entry);
  };
  const auto loaded_cells = [&model](double time) {
    std::vector<Entity> cells = cells_under_loads(model.points, model.level_at(time).time);
    for (const SurfaceLoad& load : model.loads)
      if (load.dimension < model.dimension() - 1) cells.insert(cells.end(), load.faces.begin(), load.faces.end());
    return cells;
  };
  return std::make_shared<const OwnAdjoints>(OwnAdjoints{is_balanced, loaded_cells});
}

}  // namespace lobatto
