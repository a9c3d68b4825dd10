#include "model/given/solved_field.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "base/large_vector.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/batch.h"
#include "model/sampling/batch_loops.h"
#include "operators/bound_term.h"

namespace lobatto {
namespace {

/// [member][point], for points of the members' own reference cell.
std::vector<double> sampled_on(const Field& field, const Solution& solution, const CellSet& set,
                               const std::vector<Point>& points) {
  std::vector<double> values = unfilled_vector<double>(set.size() * points.size());
  const int dimension = dimension_of(set.shape);
  const auto sides = std::ssize(reference_cell(set.cell_block().shape).entities[dimension]);
  for (int side = 0; side < sides; ++side) {
    std::vector<int> members, cells;
    for (int member = 0; member < set.size(); ++member)
      if (!set.is_faces() || set.faces[member] == side) {
        members.push_back(member);
        cells.push_back(set.cells[member]);
      }
    if (cells.empty()) continue;
    const std::vector<Point> in_cell = EntityKind{set.mesh, set.block, dimension, side}.in_cell(points);
    for_cells_in_lanes(
        cells, cells_per_task(points.size()), [&] { return FieldSampler(field, solution.nodal(), set.block, in_cell); },
        [&](FieldSampler& sampler, std::int64_t, std::int64_t first, const LaneCells& lanes) {
          const std::span<const Lanes> found = sampler(lanes);
          for (int lane = 0; lane < lanes.count; ++lane)
            for (std::size_t point = 0; point < points.size(); ++point)
              values[members[first + lane] * points.size() + point] = found[point].lane[lane];
        });
  }
  return values;
}

/// Sampling a field may move the thread's focus, which the caller still needs.
class KeptFocus {
 public:
  KeptFocus() : kept_(std::exchange(thread_focus(), {})) {}
  KeptFocus(const KeptFocus&) = delete;
  KeptFocus& operator=(const KeptFocus&) = delete;
  ~KeptFocus() { thread_focus() = std::move(kept_); }

 private:
  Focus kept_;
};

}  // namespace

SolvedField::SolvedField(Field field, std::shared_ptr<const Solution> solution)
    : source_(std::make_shared<Source>(Source{std::move(field), std::move(solution)})),
      search_(*source_->solution->space->mesh) {
  find_range();
}

void SolvedField::update(std::shared_ptr<const Solution> solution) {
  sampled_.clear();
  source_->solution = std::move(solution);
  find_range();
  if (const auto data = nodal_data_.lock()) data->refresh();
  for (const Lent& each : lent_)
    if (const auto data = each.data.lock()) data->refresh();
}

/// The centres of some of the cells are enough for a derived field.
void SolvedField::find_range() {
  const auto& [field, solution] = *source_;
  const Mesh& mesh = *solution->space->mesh;
  double low = HUGE_VAL, high = -HUGE_VAL;
  const auto take = [&](const std::vector<double>& values) {
    for (const double value : values) {
      low = std::min(low, value);
      high = std::max(high, value);
    }
  };
  if (!field.compute) take(solution->values);
  for (int block = 0; field.compute && block < std::ssize(mesh.blocks); ++block) {
    const CellBlock& cells = mesh.blocks[block];
    const CellSet some =
        select_cells(mesh, block, [stride = 1 + cells.count / 1024](int cell) { return cell % stride == 0; });
    take(sampled_on(field, *solution, some, {reference_centre(cells.shape)}));
  }
  least = mesh.communicator.min(low);
  most = mesh.communicator.max(high);
}

double SolvedField::at(const Point& position) const {
  const auto& [field, solution] = *source_;
  const std::vector<CellBlock>& blocks = solution->space->mesh->blocks;
  Focus& focus = thread_focus();
  const auto block = std::ranges::find_if(blocks, [&](const CellBlock& one) { return &one == focus.block; });
  const std::optional<std::size_t> point = block == blocks.end() ? std::nullopt : focus.find(position);
  if (!point) {
    const std::optional<LocalSearch::Found> found = search_(position);
    if (!found) return std::numeric_limits<double>::quiet_NaN();
    const KeptFocus kept;
    return FieldSampler(field, solution->nodal(), found->block, {&found->reference, 1})(found->cell).front();
  }

  Sampled& sampled = sampled_.local();
  const bool is_new = sampled.references != focus.references;
  if (is_new) {
    sampled.references = focus.references;
    sampled.sampler.emplace(field, solution->nodal(), static_cast<int>(block - blocks.begin()), *focus.references);
  }
  if (is_new || sampled.cells.cells != focus.cells.cells) {
    sampled.cells = focus.cells;
    const KeptFocus kept;
    sampled.values = (*sampled.sampler)(sampled.cells);
  }
  return sampled.values[*point].lane[focus.lane];
}

Binding SolvedField::at_points(Backend& backend, const std::shared_ptr<const CellSet>& cells, const Rule& rule) const {
  std::erase_if(lent_, [](const Lent& each) { return each.data.expired() && each.restriction.expired(); });
  return source_->field.compute ? stored(point_data(backend, cells, rule)) : nodal(backend, cells, rule);
}

Binding SolvedField::nodal(Backend& backend, const std::shared_ptr<const CellSet>& cells, const Rule& rule) const {
  const Space& space = *source_->solution->space;
  Binding binding{nullptr, make_basis(lagrange_element(cells->shape, space.degree), rule), nodal_data_.lock()};
  if (!binding.data)
    nodal_data_ = binding.data = data_from_host(backend, [source = source_] { return source->solution->values; });
  for (const Lent& each : lent_)
    if (!binding.restriction && each.cells.lock() == cells) binding.restriction = each.restriction.lock();
  if (!binding.restriction) {
    binding.restriction = make_restriction(backend.device(), *cells, space);
    lent_.push_back({cells, {}, binding.restriction, {}});
  }
  return binding;
}

std::shared_ptr<StoredData> SolvedField::point_data(Backend& backend, const std::shared_ptr<const CellSet>& cells,
                                                    const Rule& rule) const {
  for (const Lent& each : lent_)
    if (auto data = each.data.lock();
        data && each.cells.lock() == cells && each.rule.factor.points == rule.factor.points)
      return data;
  std::shared_ptr<StoredData> data;
  if (const auto& term = source_->field.term; term && !cells->is_faces()) {
    data = changing_data_from_term(backend, term(backend, *cells, rule, nodal(backend, cells, rule)), Usage::once);
  } else {
    data = point_data_from_host(backend, rule.size(), [source = source_, cells, points = stored_points(backend, rule)] {
      return sampled_on(source->field, *source->solution, *cells, points);
    });
  }
  lent_.push_back({cells, rule, {}, data});
  return data;
}

}  // namespace lobatto
