#include "model/supports/load_integrals.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "base/exact_sum.h"
#include "base/large_vector.h"
#include "mesh/geometry/affine_fit.h"
#include "model/fields/cell_gather.h"
#include "model/sampling/batch_loops.h"
#include "model/sampling/lane_products.h"
#include "model/sampling/mapped_points.h"
#include "space/set_up_cache.h"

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

/// Appends a face's entries, or those of the face before if they are of the same lists. Faces of one kind are far apart
/// in an index, and loops over them would wait for each entry.
void append_lists(LoadIntegrals::Entries entries, std::vector<LoadIntegrals::Entries>& of_faces) {
  const auto list = &EntityIndex::Entry::list;
  const bool is_as_last = !of_faces.empty() && std::ranges::equal(of_faces.back(), entries, {}, list, list);
  of_faces.push_back(is_as_last ? of_faces.back() : entries);
}

/// `weights` is [face][point]. Most faces of a curved mesh are flat, and have one density.
void weigh_faces(const Batch& batch, const Quadrature& rule, int quadrature, std::span<double> weights) {
  const CellBlock& block = batch.cell_block();
  const std::vector<int>& closure = lagrange_element(block.shape, block.order).closure(batch.dimension, batch.index);
  std::optional<AffineFit> fit;
  if (block.order > 1 && batch.dimension > 0 && !batch.mesh->is_axisymmetric)
    fit.emplace(batch.entity().shape, block.order);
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
  FaceDensities(const Faces& faces, std::span<const std::int32_t> nodes, const NodalValues& solution,
                bool needs_positions)
      : basis(ClosureNodes(faces.batch, *solution.space).element().tabulate(faces.rule.points).values),
        densities(faces.rule.points.size()),
        faces_(&faces),
        nodes_(nodes),
        solution_(&solution),
        node_count_(basis.size() / densities.size()),
        origins_(densities.size()),
        values_(densities.size() * solution.components),
        remainders_(values_.size()),
        differences_(node_count_ * solution.components, 0.0),
        lane_changes_(values_.size()),
        lane_remainders_(values_.size()) {
    if (needs_positions) map_.emplace(faces.batch, faces.rule.points);
  }

  /// Collects the solution on a range of faces. They lie far apart in memory, and in loops this short the processor
  /// waits for many at once.
  void gather(std::size_t begin, std::size_t end) {
    first_face_ = begin;
    const std::size_t components = solution_->components, width = differences_.size();
    nodal_values_.resize(range_count(static_cast<std::int64_t>(end - begin), lane_count) * width);
    nodal_remainders_.resize(nodal_values_.size(), 0.0);
    for (std::size_t face = begin, first = 0; face < end; face += lane_count, first += width) {
      LaneEntries nodes{};
      for (int lane = 0; lane < lane_count; ++lane) nodes[lane] = &nodes_[std::min(face + lane, end - 1) * node_count_];
      gather_nodes(solution_->values.data(), components, nodes, {&nodal_values_[first], width});
      if (!solution_->remainders.empty())
        gather_nodes(solution_->remainders.data(), components, nodes, {&nodal_remainders_[first], width});
    }
  }

  /// Fills in `densities`, times the weights. Call it for each face of that range in turn. The state is valid until the
  /// next call.
  FaceState evaluate(std::size_t face, const Density& density) {
    const Batch& batch = faces_->batch;
    const int cell = batch.cells[face];
    find_values(face - first_face_);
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

  std::vector<double> basis;  ///< [point][node]
  std::vector<Point> densities;

 private:
  void find_values(std::size_t face_of_range) {
    const std::size_t components = solution_->components, width = differences_.size();
    const std::size_t first = face_of_range / lane_count * width, lane = face_of_range % lane_count;
    if (lane == 0) {
      const LaneProduct to_points{
          basis.data(), densities.size(), node_count_, components, node_count_, 1, components, 1};
      subtract_first({&nodal_values_[first], width}, components, false, differences_);
      multiply(to_points, differences_.data(), lane_changes_.data());
      multiply(to_points, &nodal_remainders_[first], lane_remainders_.data());
    }
    for (std::size_t i = 0; i < components; ++i)
      for (std::size_t entry = i; entry < values_.size(); entry += components) {
        const ExactSum sum = exact_sum(nodal_values_[first + i].lane[lane], lane_changes_[entry].lane[lane]);
        values_[entry] = sum.rounded;
        remainders_[entry] = sum.remainder + lane_remainders_[entry].lane[lane];
      }
  }

  const Faces* faces_;
  std::span<const std::int32_t> nodes_;
  const NodalValues* solution_;
  std::size_t node_count_;
  std::optional<MappedPoints> map_;
  std::vector<Point> origins_;
  std::size_t first_face_ = 0;
  std::vector<Lanes> nodal_values_, nodal_remainders_;  ///< [few faces of the range][node][component]
  std::vector<double> values_, remainders_;             ///< [point][component]
  std::vector<Lanes> differences_;                      ///< from the first node, [node][component]
  std::vector<Lanes> lane_changes_, lane_remainders_;   ///< [point][component]
};

LoadIntegrals::LoadIntegrals(const Mesh& mesh, const EntityIndex& reported, const EntityIndex& loaded, int quadrature,
                             bool needs_positions)
    : needs_positions_(needs_positions) {
  const std::array addresses{reported.entries().data(), loaded.entries().data()};
  const auto make = [&] { return tabulate_faces(mesh, reported, loaded, quadrature); };
  tables_ = SetUpCache::keeps_everything(mesh)
                ? cached(mesh, CacheKey("loaded faces", addresses, quadrature), SetUpCache::Making::alone, make)
                : std::make_shared<FaceTables>(make());
}

LoadIntegrals::FaceTables LoadIntegrals::tabulate_faces(const Mesh& mesh, const EntityIndex& reported,
                                                        const EntityIndex& loaded, int quadrature) {
  FaceTables tables{reported, loaded};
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
    append_lists(first_entity_of(later_loads), faces.loads);
    append_lists(reports, faces.reports);
  }
  for (auto& [kind, some] : kinds) {
    Faces& faces = tables.kinds.emplace_back(std::move(some));
    static_cast<EntityKind&>(faces.batch) = {&mesh, kind.first, dimension, kind.second};
    faces.rule = quadrature_with(faces.batch.entity().shape, quadrature);
    faces.weights.resize(faces.batch.cells.size() * faces.rule.size());
    weigh_faces(faces.batch, faces.rule, quadrature, faces.weights);
  }
  return tables;
}

void LoadIntegrals::list_nodes(const Space& space) {
  if (!nodes_.empty()) return;
  for (const Faces& faces : tables_->kinds) {
    const ClosureNodes nodes(faces.batch, space);
    std::vector<std::int32_t>& table =
        nodes_.emplace_back(unfilled_vector<std::int32_t>(faces.loads.size() * nodes.size()));
    for_each_index(std::ssize(faces.loads), faces_per_task, [&](std::int64_t face) {
      for (int node = 0; node < nodes.size(); ++node)
        table[face * nodes.size() + node] = nodes(faces.batch.cells[face], node);
    });
  }
}

void LoadIntegrals::add_to(std::span<Resultant> totals, const NodalValues& solution, const Density& density,
                           const Pivot& pivot) {
  list_nodes(*solution.space);
  for (std::size_t kind = 0; kind < nodes_.size(); ++kind) {
    const Faces& faces = tables_->kinds[kind];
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
        if (runs.empty() || runs.back().reports.data() != faces.reports[face].data())
          runs.push_back({faces.reports[face]});
        runs.back().sum += sum;
      }
      parts[range] = std::move(runs);
    };
    for_each_range_with(
        std::ssize(faces.loads), faces_per_task,
        [&] { return FaceDensities(faces, nodes_[kind], solution, needs_positions_); }, integrate);
    for (const std::vector<FaceRun>& runs : parts)
      for (const FaceRun& run : runs) credit_reports(run.reports, run.sum, totals);
  }
}

std::vector<double> LoadIntegrals::nodal_forces(const NodalValues& solution, const Density& density) {
  list_nodes(*solution.space);
  std::vector<double> forces(solution.values.size());
  const std::size_t components = solution.components;
  for (std::size_t kind = 0; kind < nodes_.size(); ++kind) {
    const Faces& faces = tables_->kinds[kind];
    const std::size_t count = nodes_[kind].size() / faces.loads.size(), width = count * components;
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
        std::ssize(faces.loads), faces_per_task,
        [&] { return FaceDensities(faces, nodes_[kind], solution, needs_positions_); }, integrate);
    const double* share = shares.data();
    for (const std::int32_t node : nodes_[kind])
      for (std::size_t i = 0; i < components; ++i) forces[node * components + i] += *share++;
  }
  return forces;
}

}  // namespace lobatto
