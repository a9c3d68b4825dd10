#include "estimate/space/point_errors.h"

#include <algorithm>
#include <cmath>

#include "basis/jacobi.h"
#include "estimate/cells/cell_indicator.h"
#include "estimate/singular/pressure_rims.h"
#include "model/sampling/batch_loops.h"
#include "results/field_reports.h"

namespace lobatto {
namespace {

/// Along each axis of a tensor cell, the unknown's leading error is P_(p+1) - P_(p-1), which is 0 at the nodes.
double share_at(const Point& reference, int dimension, int degree, double decay) {
  double largest = 0;
  for (int axis = 0; axis < dimension; ++axis) {
    JacobiSequence<double> legendre(0, 0, 2 * reference[axis] - 1);
    for (int n = 1; n < degree; ++n) legendre.advance();
    const double lower = legendre.value();
    legendre.advance();
    legendre.advance();
    largest = std::max(largest, std::abs(legendre.value() - lower));
  }
  return largest + std::sqrt(decay) / 2;
}

/// The gradient's error is largest at the faces of a tensor cell, and at the vertices of others.
double gradient_share_at(const Point& reference, Shape shape, int degree) {
  double nearness = std::ranges::max(lagrange_element(shape, 1).tabulate({&reference, 1}).values);
  for (int axis = first_line_axis(shape); axis < dimension_of(shape); ++axis)
    nearness = std::max(nearness, std::abs(2 * reference[axis] - 1));
  const double inside = 0.8 * std::sqrt(mean_over_corners(shape, degree));
  return inside + (1 - inside) * std::pow(nearness, 2 * degree);
}

double error_at(const Location& place, bool is_probe, const ReportedField& reported, const Evidence& evidence,
                const CellErrors& errors) {
  const Entity cell{place.block, place.cell};
  const bool is_other = reported.kind == ReportedField::Kind::other;
  const double error =
      reported.error_in(errors[cell], is_other ? magnitude_in(reported.field, evidence.solution, cell) : 0);
  const int degree = evidence.solution.space->degree;
  const Shape shape = evidence.mesh.blocks[cell.block].shape;
  if (reported.kind != ReportedField::Kind::unknown) {
    const double of_component = reported.field.measure && reported.whole_components > 1 ? 0.7 : 1;
    return is_probe ? error * of_component * gradient_share_at(place.reference, shape, degree) : error;
  }
  if (!is_tensor(shape) || (!is_probe && degree == 1)) return error;  // the true extreme need not be at a node
  return error * share_at(place.reference, evidence.mesh.dimension, degree, errors[cell].decay);
}

/// The cells in which the true field may go beyond an extreme.
class Rivals {
 public:
  Rivals(const Answer& answer, const ReportedField& reported, const Solution& solution, const CellErrors& errors)
      : reported_(&reported),
        solution_(&solution),
        errors_(&errors),
        sign_(answer.entry->kind == ReportKind::max ? 1 : -1),
        extreme_(answer.values.front()) {}

  /// Appends those of the batch, with how far they may go. Only cells with an error over `least` are looked at.
  void find(Batch batch, double least, std::vector<CellShare>& found) const {
    const std::vector<CellError>& errors = errors_->cells[batch.block];
    std::erase_if(batch.cells, [&](int cell) { return !(reach(errors[cell], extreme_) > least); });
    const Shape shape = batch.entity().shape;
    const std::vector<Point> points = batch.in_cell(lagrange_element(shape, is_tensor(shape) ? 2 : 1).nodes());
    const std::int64_t grain = cells_per_task(points.size());
    std::vector<std::vector<CellShare>> parts(range_count(std::ssize(batch.cells), grain));
    for_cells_in_lanes(
        batch.cells, grain, [&] { return FieldSampler(reported_->field, solution_->nodal(), batch.block, points); },
        [&](FieldSampler& sampler, std::int64_t range, std::int64_t, const LaneCells& cells) {
          Lanes best = -HUGE_VAL;
          for (const Lanes& value : sampler(cells)) best = greater(best, sign_ * value);
          for (int lane = 0; lane < cells.count; ++lane) {
            const double lag = std::max(0.0, sign_ * extreme_ - best.lane[lane]);
            if (const double lead = reach(errors[cells[lane]], best.lane[lane]) - lag; lead > 0)
              parts[range].push_back({{batch.block, cells[lane]}, lead});
          }
        });
    for (const std::vector<CellShare>& part : parts) found.insert(found.end(), part.begin(), part.end());
  }

 private:
  double reach(const CellError& cell, double value) const { return reported_->error_in(cell, std::abs(value)) / 2; }

  const ReportedField* reported_;
  const Solution* solution_;
  const CellErrors* errors_;
  double sign_, extreme_;
};

/// Where a pressure jumps, the stress is bounded, and the computed one overshoots it. The error there never falls, but
/// hides no peak. Collective.
void drop_rivals_at_pressure_rims(const Answer& answer, const Location& place, const Evidence& evidence,
                                  std::vector<CellShare>& shares) {
  const bool has_peak = place.rank == evidence.mesh.communicator.rank();
  std::vector<Entity> rivals;
  for (const CellShare& share : shares)
    if (!has_peak || share.cell != Entity{place.block, place.cell}) rivals.push_back(share.cell);
  const std::vector<Entity> dropped = small_cells_at_pressure_rims(rivals, answer, evidence);
  std::erase_if(shares, [&](const CellShare& share) { return std::ranges::binary_search(dropped, share.cell); });
}

}  // namespace

PointErrors point_errors(const Answer& answer, const ReportedField& reported, const Location& place,
                         const Evidence& evidence, const CellErrors& errors) {
  const Communicator& communicator = evidence.mesh.communicator;
  const bool is_probe = answer.entry->kind == ReportKind::probe;
  PointErrors local;
  communicator.together([&] {
    if (place.rank != communicator.rank()) return;
    local.error = error_at(place, is_probe, reported, evidence, errors);
    local.shares.push_back({{place.block, place.cell}, local.error});
  });
  local.error = communicator.max(local.error);
  // The unknown itself changes far more from cell to cell than its error does. Its rivals only need refining too.
  const bool is_unknown = reported.kind == ReportedField::Kind::unknown;
  if (is_probe || (is_unknown && !evidence.guides_refinement)) return local;

  const std::vector<Batch> region = region_of(*answer.entry, evidence.mesh, reported.field.needs_gradient);
  communicator.together([&] {
    const Rivals rivals(answer, reported, evidence.solution, errors);
    for (const Batch& batch : region) rivals.find(batch, evidence.guides_refinement ? 0 : local.error, local.shares);
  });
  if (is_unknown) return local;
  if (evidence.input.accuracy.wanted) drop_rivals_at_pressure_rims(answer, place, evidence, local.shares);
  for (const CellShare& share : local.shares) local.error = std::max(local.error, share.error);
  local.error = communicator.max(local.error);
  return local;
}

}  // namespace lobatto
