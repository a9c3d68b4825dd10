#include "model/supports/load_integrals.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/exact_sum.h"
#include "mesh/geometry/affine_fit.h"
#include "model/sampling/batch_loops.h"
#include "model/sampling/mapped_points.h"

namespace lobatto {
namespace {

constexpr std::int64_t faces_per_task = 1024;

/// The first entries of a list, as far as they are of one entity.
LoadIntegrals::Entries first_entity_of(LoadIntegrals::Entries list) {
  const auto is_other = [&](const EntityIndex::Entry& entry) {
    return entry.dimension != list.front().dimension || entry.entity != list.front().entity;
  };
  return {list.begin(), std::find_if(list.begin(), list.end(), is_other)};
}

/// `weights` is [face][point]. Most faces of a curved mesh are flat, and have one density.
void weigh_faces(const Batch& batch, const Quadrature& rule, int quadrature, std::span<double> weights) {
  const CellBlock& block = batch.cell_block();
  const std::vector<int>& closure = lagrange_element(block.shape, block.order).closure(batch.dimension, batch.index);
  std::optional<AffineFit> fit;
  if (block.order > 1 && batch.dimension > 0) fit.emplace(batch.entity().shape, block.order);
  const auto weigh = [&](MappedRule& mapped, std::int64_t, std::int64_t begin, std::int64_t end) {
    std::vector<Point> nodes(closure.size());
    for (std::int64_t face = begin; face < end; ++face) {
      const std::span<const Point> of_cell = block.coordinates_of(batch.cells[face]);
      std::ranges::transform(closure, nodes.begin(), [&](int node) { return of_cell[node]; });
      double* out = &weights[face * rule.size()];
      if (const std::optional<Jacobian> flat = fit ? (*fit)(nodes) : std::nullopt)
        std::ranges::transform(rule.weights, out,
                               [density = flat->density()](double weight) { return weight * density; });
      else
        std::ranges::copy(mapped.weights(batch.cells[face]), out);
    }
  };
  for_each_range_with(
      std::ssize(batch.cells), faces_per_task, [&] { return MappedRule(batch, quadrature); }, weigh);
}

/// The resultant of consecutive faces that count towards the same reports.
struct FaceRun {
  LoadIntegrals::Entries reports;
  Resultant sum{};
};

}  // namespace

/// The densities at the quadrature points of faces of one kind. A large film coefficient magnifies the last digits of a
/// value, so the rounding remainders are kept too.
class LoadIntegrals::FaceDensities {
 public:
  FaceDensities(const Faces& faces, const NodalValues& solution, bool needs_positions)
      : nodes(faces.batch, *solution.space),
        basis(nodes.element().tabulate(faces.rule.points).values),
        densities(faces.rule.points.size()),
        faces_(&faces),
        solution_(&solution),
        origins_(densities.size()),
        changes_(nodes.size()),
        values_(densities.size() * solution.components),
        remainders_(values_.size()) {
    if (needs_positions) map_.emplace(faces.batch, faces.rule.points);
  }

  /// Collects the solution on a range of faces. They lie far apart in memory, and in loops this short the processor
  /// waits for many at once.
  void gather(std::size_t begin, std::size_t end) {
    first_face_ = begin;
    entries_.clear();
    for (const int cell : std::span(faces_->batch.cells).subspan(begin, end - begin))
      for (int component = 0; component < solution_->components; ++component)
        for (int node = 0; node < nodes.size(); ++node)
          entries_.push_back(std::int64_t{nodes(cell, node)} * solution_->components + component);
    nodal_values_.resize(entries_.size());
    nodal_remainders_.resize(entries_.size());
    std::ranges::transform(entries_, nodal_values_.begin(), [&](std::int64_t i) { return solution_->values[i]; });
    if (solution_->remainders.empty()) return;
    std::ranges::transform(entries_, nodal_remainders_.begin(),
                           [&](std::int64_t i) { return solution_->remainders[i]; });
  }

  /// For a face of that range, fills in `densities`, times the weights. The state is valid until the next call.
  FaceState evaluate(std::size_t face, const Density& density) {
    const Batch& batch = faces_->batch;
    const int cell = batch.cells[face];
    for (int component = 0; component < solution_->components; ++component) interpolate(face, component);
    const FaceState state{{batch.block, cell, batch.index},
                          {batch.block, cell, values_, {}, {}, solution_->time},
                          map_ ? map_->positions(cell) : origins_,
                          {},
                          remainders_};
    density(faces_->loads[face], state, densities);
    const double* weight = &faces_->weights[face * densities.size()];
    for (Point& force : densities) {
      force = {*weight * force[0], *weight * force[1], *weight * force[2]};
      ++weight;
    }
    return state;
  }

  ClosureNodes nodes;
  std::vector<double> basis;  ///< [point][node]
  std::vector<Point> densities;

 private:
  void interpolate(std::size_t face, std::size_t component) {
    const std::size_t components = solution_->components, count = changes_.size();
    const std::size_t first = ((face - first_face_) * components + component) * count;
    const double level = nodal_values_[first];
    for (std::size_t node = 0; node < count; ++node) changes_[node] = nodal_values_[first + node] - level;
    for (std::size_t point = 0; point < densities.size(); ++point) {
      double change = 0, remainder = 0;
      for (std::size_t node = 0; node < count; ++node) {
        change += basis[point * count + node] * changes_[node];
        remainder += basis[point * count + node] * nodal_remainders_[first + node];
      }
      const ExactSum sum = exact_sum(level, change);
      values_[point * components + component] = sum.rounded;
      remainders_[point * components + component] = sum.remainder + remainder;
    }
  }

  const Faces* faces_;
  const NodalValues* solution_;
  std::optional<MappedPoints> map_;
  std::vector<Point> origins_;
  std::size_t first_face_ = 0;
  std::vector<std::int64_t> entries_;                    ///< of the solution, [face of the range][component][node]
  std::vector<double> nodal_values_, nodal_remainders_;  ///< at those entries
  std::vector<double> changes_;                          ///< [node]
  std::vector<double> values_, remainders_;              ///< [point][component]
};

LoadIntegrals::LoadIntegrals(const Mesh& mesh, const EntityIndex& reported, const EntityIndex& loaded, int quadrature,
                             bool needs_positions)
    : needs_positions_(needs_positions) {
  const int dimension = mesh.dimension - 1;
  std::map<std::pair<int, int>, Faces> kinds;
  Entries later_loads = loaded.entries();
  for (Entries rest = reported.entries(), reports; !rest.empty(); rest = rest.subspan(reports.size())) {
    reports = first_entity_of(rest);
    const EntityIndex::Entry first{reports.front().dimension, reports.front().entity, 0};
    while (!later_loads.empty() && later_loads.front() < first) later_loads = later_loads.subspan(1);
    if (first.dimension != dimension || later_loads.empty()) continue;
    if (later_loads.front().dimension != dimension || later_loads.front().entity != first.entity) continue;
    Faces& faces = kinds[{first.entity.block, first.entity.index}];
    faces.batch.cells.push_back(first.entity.cell);
    faces.loads.push_back(first_entity_of(later_loads));
    faces.reports.push_back(reports);
  }
  for (auto& [kind, some] : kinds) {
    Faces& faces = faces_.emplace_back(std::move(some));
    static_cast<EntityKind&>(faces.batch) = {&mesh, kind.first, dimension, kind.second};
    faces.rule = quadrature_with(faces.batch.entity().shape, quadrature);
    faces.weights.resize(faces.batch.cells.size() * faces.rule.size());
    weigh_faces(faces.batch, faces.rule, quadrature, faces.weights);
  }
}

void LoadIntegrals::add_to(std::span<Resultant> totals, const NodalValues& solution, const Density& density,
                           const Pivot& pivot) const {
  for (const Faces& faces : faces_) {
    std::vector<std::vector<FaceRun>> parts(range_count(std::ssize(faces.loads), faces_per_task));
    const auto integrate = [&](FaceDensities& at, std::int64_t range, std::int64_t begin, std::int64_t end) {
      std::vector<FaceRun> runs;
      at.gather(begin, end);
      for (std::int64_t face = begin; face < end; ++face) {
        const FaceState state = at.evaluate(face, density);
        Resultant sum;
        for (const Point& force : at.densities) sum.force = plus_scaled(sum.force, 1, force);
        for (std::size_t point = 0; needs_positions_ && point < at.densities.size(); ++point) {
          const Point lever =
              pivot.lever(state.positions[point], vector_at(state.cell.values, point, solution.components));
          sum.moment = plus_scaled(sum.moment, 1, cross(lever, at.densities[point]));
        }
        const auto list = &EntityIndex::Entry::list;
        if (runs.empty() || !std::ranges::equal(runs.back().reports, faces.reports[face], {}, list, list))
          runs.push_back({faces.reports[face]});
        runs.back().sum += sum;
      }
      parts[range] = std::move(runs);
    };
    for_each_range_with(
        std::ssize(faces.loads), faces_per_task, [&] { return FaceDensities(faces, solution, needs_positions_); },
        integrate);
    for (const std::vector<FaceRun>& runs : parts)
      for (const FaceRun& run : runs) credit_reports(run.reports, run.sum, totals);
  }
}

std::vector<double> LoadIntegrals::nodal_forces(const NodalValues& solution, const Density& density) const {
  std::vector<double> forces(solution.values.size());
  const std::size_t components = solution.components;
  for (const Faces& faces : faces_) {
    const ClosureNodes nodes(faces.batch, *solution.space);
    const std::size_t count = nodes.size(), width = count * components;
    std::vector<double> shares(faces.loads.size() * width);  // [face][node][component]
    const auto integrate = [&](FaceDensities& at, std::int64_t, std::int64_t begin, std::int64_t end) {
      at.gather(begin, end);
      for (std::int64_t face = begin; face < end; ++face) {
        at.evaluate(face, density);
        for (std::size_t point = 0; point < at.densities.size(); ++point)
          for (std::size_t node = 0; node < count; ++node)
            for (std::size_t i = 0; i < components; ++i)
              shares[face * width + node * components + i] += at.basis[point * count + node] * at.densities[point][i];
      }
    };
    for_each_range_with(
        std::ssize(faces.loads), faces_per_task, [&] { return FaceDensities(faces, solution, needs_positions_); },
        integrate);
    const double* share = shares.data();
    for (const int cell : faces.batch.cells)
      for (int node = 0; node < nodes.size(); ++node)
        for (std::size_t i = 0; i < components; ++i) forces[nodes(cell, node) * components + i] += *share++;
  }
  return forces;
}

}  // namespace lobatto
