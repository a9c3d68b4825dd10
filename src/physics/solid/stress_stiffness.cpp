#include "physics/solid/stress_stiffness.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "kernels/frame.h"
#include "kernels/laws/hoop_stiffening.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/batch_loops.h"
#include "physics/solid/laws/strain_kinds.h"

namespace lobatto {
namespace {

/// In the order of stored_points().
std::vector<double> stored_weights(const Rule& rule) {
  if (!rule.tensor) return rule.factor.weights;
  std::vector<double> weights(rule.size(), 1);
  for (int index = 0; index < rule.size(); ++index)
    for (int d = 0, rest = index; d < rule.dimension; ++d, rest /= rule.factor.size())
      weights[index] *= rule.factor.weights[rest % rule.factor.size()];
  return weights;
}

const LaneMap::Metric& metric_at(LaneMap& map, std::size_t point) {
  const std::span<const LaneMap::Metric> metrics = map.metrics();
  return metrics[metrics.size() == 1 ? 0 : point];
}

/// The factors of the law at one point of one lane.
template <int dim, bool has_hoop>
auto stress_factors(LaneMap& map, std::size_t point, int lane, const Lanes* stress, double weight) {
  const LaneMap::Metric& metric = metric_at(map, point);
  kernels::Frame<dim> frame{metric.density.lane[lane], {}};
  for (int n = 0; n < 3 * dim; ++n) frame.duals[n / 3][n % 3] = metric.inverse[n / 3][n % 3].lane[lane];
  const auto entry = [&](int k) -> double { return stress[k].lane[lane]; };
  std::array<double, kernels::symmetric_size(dim) + has_hoop> factors{};
  if constexpr (has_hoop) {
    const double radius = map.positions()[3 * point].lane[lane];
    frame.measure *= kernels::circumference(radius);
    factors.back() = weight * frame.measure * entry(2) / radius / radius;
  }
  kernels::pull_back(frame, {entry(0), entry(3), entry(5), entry(1), entry(4), entry(2)}, weight, factors.data());
  return factors;
}

/// For each cell, in the order that kernels::FieldArgument gives for the backend's point data.
template <int dim, bool has_hoop>
std::vector<double> sampled_stress_factors(const Backend& backend, const Field& stress, const Solution& state,
                                           const CellSet& set, const Rule& rule, double scale) {
  constexpr std::size_t width = kernels::symmetric_size(dim) + has_hoop;
  const std::vector<Point> points = stored_points(backend, rule);
  const std::vector<double> weights = stored_weights(rule);
  const std::size_t point_stride = backend.device().is_host() ? width : 1;
  const std::size_t number_stride = backend.device().is_host() ? 1 : points.size();
  std::vector<double> data(set.cells.size() * points.size() * width);
  for_cells_in_lanes(
      set.cells, cells_per_task(points.size()), [&] { return FieldSampler(stress, state.nodal(), set.block, points); },
      [&](FieldSampler& sampler, std::int64_t, std::int64_t first, const LaneCells& lanes) {
        const std::span<const Lanes> stresses = sampler(lanes);
        for (int lane = 0; lane < lanes.count; ++lane)
          for (std::size_t point = 0; point < points.size(); ++point) {
            const auto factors = stress_factors<dim, has_hoop>(sampler.solution().map(), point, lane,
                                                               &stresses[6 * point], scale * weights[point]);
            double* next = &data[(first + lane) * points.size() * width + point * point_stride];
            for (std::size_t k = 0; k < width; ++k) next[k * number_stride] = factors[k];
          }
      });
  return data;
}

/// Of a symmetric tensor, over `unit`.
double squared_tensor_norm(const Lanes* tensor, int lane, double unit) {
  double sum = 0;
  for (int k = 0; k < 6; ++k) sum += (k < 3 ? 1 : 2) * std::pow(tensor[k].lane[lane] / unit, 2);
  return sum;
}

}  // namespace

SubOperator stress_stiffness_part(const Field& stress, const Solution& state, std::shared_ptr<const CellSet> cells,
                                  const Dofs& dofs, const Rule& rule, double scale) {
  const Binding u = active_field(dofs, *cells, rule);
  const std::string name =
      fmt::format("stress stiffening on {}, degree {}", name_of(cells->shape), dofs.space().degree);
  SubOperator part{name, cells, rule, {}, {u}, {u}};
  with_strains_of(*cells->mesh, [&](auto dimension, auto hoop) {
    constexpr int dim = decltype(dimension)::value;
    constexpr bool has_hoop = decltype(hoop)::value;
    using Law = std::conditional_t<has_hoop, kernels::HoopStiffening, kernels::StoredDiffusion<dim, dim, false>>;
    part.set_linear_law(Law{});
    const auto recipe = [&backend = dofs.backend(), &stress, &state, cells, rule, scale] {
      return sampled_stress_factors<dim, has_hoop>(backend, stress, state, *cells, rule, scale);
    };
    part.inputs.push_back(stored(point_data_from_host(dofs.backend(), rule.size() * Law::Factors::width, recipe)));
  });
  return part;
}

double typical_strain(const SolidModel& model, const Field& stress, const Field& strain, const Solution& state) {
  const Mesh& mesh = *model.mesh;
  std::array<double, 2> moments{};  // the integrals of the second and the fourth power
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const CellSet set = select_cells(mesh, block);
    const Quadrature rule = quadrature_with(set.shape, 3);
    const std::int64_t grain = cells_per_task(rule.points.size());
    std::vector<RangeTotal<std::array<double, 2>>> totals(range_count(set.size(), grain));
    for_cells_in_lanes(
        set.cells, grain, [&] { return FieldSampler(stress, state.nodal(), block, rule.points); },
        [&](FieldSampler& sampler, std::int64_t range, std::int64_t, const LaneCells& lanes) {
          const std::span<const Lanes> stresses = sampler(lanes);
          SolutionSampler& solution = sampler.solution();
          std::vector<Lanes> strains(stresses.size());
          strain.compute(solution, strains);
          for (int lane = 0; lane < lanes.count; ++lane) {
            const double young =
                model.materials[model.material_of[block][lanes[lane]]].young(solution.positions(lane)[0]);
            for (std::size_t point = 0; point < rule.points.size(); ++point) {
              const double square = std::max(squared_tensor_norm(&stresses[6 * point], lane, young),
                                             squared_tensor_norm(&strains[6 * point], lane, 1));
              const double share = rule.weights[point] * metric_at(solution.map(), point).density.lane[lane] * square;
              totals[range].value[0] += share;
              totals[range].value[1] += share * square;
            }
          }
        });
    for (const auto& [total] : totals) moments = {moments[0] + total[0], moments[1] + total[1]};
  }
  mesh.communicator.reduce(std::span<double>(moments), MPI_SUM);
  return moments[0] > 0 ? std::sqrt(moments[1] / moments[0]) : 0;
}

}  // namespace lobatto
