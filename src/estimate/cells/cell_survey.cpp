#include "estimate/cells/cell_survey.h"

#include <algorithm>
#include <numbers>

#include "mesh/geometry/vectors.h"
#include "model/fields/solution_sampler.h"

namespace lobatto {
namespace {

using LaneMetrics = std::span<const LaneMap::Metric>;

std::vector<ResidualTerm> residual_terms(const Field& flux, const Solution& solution) {
  if (solution.edges) return {{0, 2, 1, 1}, {0, 1, 2, -1}, {1, 0, 2, 1}, {1, 2, 0, -1}, {2, 1, 0, 1}, {2, 0, 1, -1}};
  std::vector<ResidualTerm> terms;
  for (int i = 0; i < 3; ++i) {
    if (flux.components == 6) {
      terms.push_back({0, i, i, 1});
      continue;
    }
    const int next = (i + 1) % 3;
    terms.insert(terms.end(),
                 {{i, i, i, 1}, {i, 3 + i, next, 1 / std::numbers::sqrt2}, {next, 3 + i, i, 1 / std::numbers::sqrt2}});
  }
  return terms;
}

LOBATTO_HD const LaneMap::Metric& metric_at(LaneMetrics metrics, int point) {
  return metrics[metrics.size() > 1 ? point : 0];
}

/// `slopes` is [direction][corner][component], and `residuals` has `stride` numbers for each corner.
/// Corners that `slopes` leaves out are like the first.
LOBATTO_IN_LANES void find_residuals(const SurveyPlan& plan, LaneMetrics metrics, std::span<const Lanes> slopes,
                                     Lanes* residuals, std::size_t stride) {
  const std::size_t dimension = dimension_of(plan.shape), per_direction = slopes.size() / dimension;
  const std::size_t components = plan.flux->components, rows = plan.layout.residuals / 2;
  for (std::size_t corner = 0; corner < plan.corners.size(); ++corner, residuals += stride) {
    if (corner * components >= per_direction) {
      for (std::size_t i = 0; i < 2 * rows; ++i) residuals[i] = (residuals - stride)[i];
      continue;
    }
    const LaneMap::Metric& metric = metric_at(metrics, plan.corners[corner]);
    std::fill_n(residuals, 2 * rows, Lanes(0));
    for (const ResidualTerm& term : plan.terms) {
      Lanes of_flux = 0, of_gradient = 0;
      for (std::size_t axis = 0; axis < dimension; ++axis) {
        const Lanes* slope = &slopes[axis * per_direction + corner * components + term.component];
        of_flux += slope[0] * metric.inverse[axis][term.coordinate];
        of_gradient += slope[components / 2] * metric.inverse[axis][term.coordinate];
      }
      residuals[term.row] += term.factor * of_flux;
      residuals[rows + term.row] += term.factor * of_gradient;
    }
  }
}

/// Fills in the numbers of one axis but its top energy, and adds its normal to the corners' samples.
LOBATTO_IN_LANES void describe_axis(const SurveyPlan& plan, int axis, const LanePoint& slope, Lanes* residuals,
                                    std::size_t stride, Lanes* numbers) {
  const AxisLayout& layout = plan.layout;
  const Lanes thickness = 1 / sqrt(lane_dot(slope, slope));
  numbers[AxisLayout::thickness] = thickness;
  for (int i = 0; i < 3; ++i) numbers[AxisLayout::normal + i] = slope[i] * thickness;
  for (int end = 0; end < 2; ++end) {
    Lanes* means = numbers + layout.on_face(end);
    std::fill_n(means, layout.residuals, Lanes(0));
    const double weight = 1 / static_cast<double>(plan.faces[axis][end].size()), sign = 2 * end - 1;
    for (const int corner : plan.faces[axis][end]) {
      Lanes* own = residuals + corner * stride;
      for (int i = 0; i < layout.residuals; ++i) means[i] += weight * own[i];
      for (int i = 0; i < 3; ++i) own[layout.residuals + i] += sign * numbers[AxisLayout::normal + i];
    }
  }
}

struct ModeSums {
  Products<Lanes> all;
  Lanes middle = 0, top = 0;
  LanePoint top_along{0, 0, 0};
};

/// `coefficients` is [component][mode].
LOBATTO_IN_LANES void sum_modes(const CellModes& modes, std::span<const Lanes> coefficients, ModeSums& sums) {
  const std::size_t count = modes.element().size(), half = coefficients.size() / 2;
  for (const CellModes::Set& set : modes.sets()) {
    Lanes energy = 0, flux = 0, gradient = 0;
    for (const int mode : set.modes)
      for (std::size_t entry = mode; entry < half; entry += count) {
        energy += coefficients[entry] * coefficients[half + entry];
        flux += coefficients[entry] * coefficients[entry];
        gradient += coefficients[half + entry] * coefficients[half + entry];
      }
    energy = greater(energy, -energy);
    sums.all.energy += energy;
    sums.all.flux += flux;
    sums.all.gradient += gradient;
    if (set.band == CellModes::Band::middle) sums.middle += energy;
    if (set.band == CellModes::Band::top) sums.top += energy;
    for (unsigned axis = 0; axis < 3; ++axis)
      if ((set.top_axes >> axis & 1U) != 0) sums.top_along[axis] += energy;
  }
}

/// A flux turns where a surface or a curve is folded, so only its length is compared. That leaves out about half of
/// the scatter.
void keep_length(std::span<Lanes> vector) {
  Lanes square = 0;
  for (Lanes& entry : vector) square += entry * entry;
  std::ranges::fill(vector, Lanes(0));
  vector.front() = sqrt(2 * square);
}

/// From [row][column] in lanes to [cell][row][column], where a row has `stride` numbers.
void spread_lanes(std::span<const Lanes> rows, std::size_t columns, int cells, std::size_t stride, double* numbers) {
  for (int lane = 0; lane < cells; ++lane)
    for (std::size_t first = 0; first < rows.size(); first += columns, numbers += stride) {
      for (std::size_t i = 0; i < columns; ++i) numbers[i] = rows[first + i].lane[lane];
      if (stride > columns) std::fill(numbers + columns, numbers + stride, 0.0);
    }
}

}  // namespace

SurveyPlan::SurveyPlan(const Field& the_flux, const Solution& the_solution, int the_block)
    : flux(&the_flux),
      solution(&the_solution),
      block(the_block),
      shape(solution->space->mesh->blocks[block].shape),
      modes(shape, solution->space->degree),
      terms(residual_terms(*flux, *solution)) {
  const std::vector<Point>& vertices = reference_cell(shape).vertices;
  for (int corner = 0; corner < std::ssize(vertices); ++corner) {
    corners.push_back(node_at(modes.element(), vertices[corner]));
    for (int axis = 0; axis < 3; ++axis) faces[axis][vertices[corner][axis] > 0.5 ? 1 : 0].push_back(corner);
  }
  const std::vector<Point>& nodes = modes.element().nodes();
  const auto distance = [&](const Point& node) { return length_of(difference(node, reference_centre(shape))); };
  middle = static_cast<int>(std::ranges::min_element(nodes, {}, distance) - nodes.begin());
  layout.first_axis = first_line_axis(shape);
  layout.axes = solution->space->degree > 1 ? dimension_of(shape) - layout.first_axis : 0;
  const Space& space = *solution->space;
  const auto has_axes = [](const CellBlock& one) { return first_line_axis(one.shape) < dimension_of(one.shape); };
  if (space.degree % 2 == 0 || (space.degree > 1 && std::ranges::any_of(space.mesh->blocks, has_axes)))
    layout.residuals = terms.size() > 3 ? 6 : 2;
}

CellSurvey::CellSurvey(const SurveyPlan& plan)
    : plan_(&plan),
      sampler_(*plan.flux, plan.solution->nodal(), plan.block, plan.modes.element().nodes()),
      width_(plan.flux->components + plan.layout.sample_size()),
      samples_(plan.corners.size() * width_),
      axes_(static_cast<std::size_t>(plan.layout.axes) * plan.layout.size()) {
  if (plan.layout.residuals == 0) return;
  std::span<const Point> corners = reference_cell(plan.shape).vertices;
  if (plan.modes.element().size() == dimension_of(plan.shape) + 1) corners = corners.first(1);  // the flux is linear
  to_corners_.emplace(plan.modes.element(), corners, plan.flux->components);
  slopes_.resize(dimension_of(plan.shape) * corners.size() * plan.flux->components);
}

void CellSurvey::operator()(const LaneCells& cells, const Results& results) {
  const std::span<const Lanes> values = sampler_(cells);
  survey_corners(values);
  if (to_corners_) survey_residuals(values);
  survey_modes(values, cells, results.measures);
  spread_lanes(samples_, width_, cells.count, results.sample_size, results.samples);
  spread_lanes(axes_, axes_.size(), cells.count, axes_.size(), results.axes);
}

void CellSurvey::survey_corners(std::span<const Lanes> values) {
  const Mesh& mesh = *plan_->solution->space->mesh;
  const std::size_t components = plan_->flux->components;
  for (std::size_t corner = 0; corner < plan_->corners.size(); ++corner) {
    const std::span<Lanes> sample = std::span(samples_).subspan(corner * width_, width_);
    std::copy_n(&values[plan_->corners[corner] * components], components, sample.begin());
    if (plan_->layout.axes > 0) std::fill(sample.end() - 3, sample.end(), Lanes(0));
    if (mesh.dimension == mesh.space_dimension) continue;
    keep_length(sample.first(components / 2));
    keep_length(sample.subspan(components / 2, components / 2));
  }
}

void CellSurvey::survey_residuals(std::span<const Lanes> values) {
  const AxisLayout& layout = plan_->layout;
  const LaneMetrics metrics = sampler_.solution().map().metrics();
  Lanes* residuals = &samples_[plan_->flux->components];
  to_corners_->derivatives(values, slopes_);
  find_residuals(*plan_, metrics, slopes_, residuals, width_);
  for (int i = 0; i < layout.axes; ++i)
    describe_axis(*plan_, layout.first_axis + i, metric_at(metrics, plan_->middle).inverse[layout.first_axis + i],
                  residuals, width_, &axes_[static_cast<std::size_t>(i) * layout.size()]);
}

void CellSurvey::survey_modes(std::span<const Lanes> values, const LaneCells& cells, OwnMeasures* measures) {
  const Mesh& mesh = *plan_->solution->space->mesh;
  const AxisLayout& layout = plan_->layout;
  coefficients_.assign(values.begin(), values.end());
  plan_->modes.transform(coefficients_, scratch_);
  ModeSums sums;
  sum_modes(plan_->modes, coefficients_, sums);
  for (int i = 0; i < layout.axes; ++i)
    axes_[i * layout.size() + AxisLayout::top_energy] = sums.top_along[layout.first_axis + i];

  LaneMap& map = sampler_.solution().map();
  const LaneMetrics metrics = map.metrics();
  Lanes density = 0, radius = 0;
  for (const int corner : plan_->corners) density += metric_at(metrics, corner).density;
  density = density / static_cast<double>(plan_->corners.size());
  Lanes volume = density * plan_->modes.reference_volume();
  if (mesh.is_axisymmetric) {
    for (const int corner : plan_->corners) radius += map.positions()[std::size_t{3} * corner];
    volume *= radius * (2 * std::numbers::pi / static_cast<double>(plan_->corners.size()));
  }
  for (int lane = 0; lane < cells.count; ++lane)
    measures[lane] = {volume.lane[lane],        density.lane[lane],           sums.all.energy.lane[lane],
                      sums.all.flux.lane[lane], sums.all.gradient.lane[lane], sums.middle.lane[lane],
                      sums.top.lane[lane]};
}

}  // namespace lobatto
