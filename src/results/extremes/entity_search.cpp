#include "results/extremes/entity_search.h"

#include <algorithm>

#include "kernels/points/cube.h"
#include "model/fields/solution_sampler.h"

namespace lobatto {
namespace {

/// The points of a control net that lie on a facet of the cube.
class NetPatch {
 public:
  NetPatch(std::span<const double> heights, int size, const BoundingBox& facet) : heights_(heights), size_(size) {
    for (int axis = 0; axis < 3; ++axis) {
      first_[axis] = facet.lower[axis] > 0 ? size - 1 : 0;
      last_[axis] = facet.upper[axis] > 0 ? size - 1 : 0;
    }
  }

  /// The local maxima above `floor`, highest first. A plateau, whose heights differ by at most `flat`, gives only its
  /// first point.
  std::vector<Peak> local_maxima(double floor, double flat) const {
    std::vector<Peak> maxima;
    for (Index at = first_; at[2] <= last_[2]; ++at[2])
      for (at[1] = first_[1]; at[1] <= last_[1]; ++at[1])
        for (at[0] = first_[0]; at[0] <= last_[0]; ++at[0])
          if (const double height = heights_[number(at)]; height > floor && is_local_maximum(at, flat))
            maxima.push_back({{at[0] / (size_ - 1.0), at[1] / (size_ - 1.0), at[2] / (size_ - 1.0)}, height});
    std::stable_sort(maxima.begin(), maxima.end(), [](const Peak& a, const Peak& b) { return a.height > b.height; });
    return maxima;
  }

 private:
  using Index = std::array<int, 3>;

  int number(const Index& at) const { return at[0] + size_ * (at[1] + size_ * at[2]); }

  /// Diagonal neighbours do not count: beside a corner, they may belong to the peaks of different edges.
  bool is_local_maximum(const Index& at, double flat) const {
    const int own = number(at);
    for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= size_) {
      if (at[axis] > first_[axis] && !(heights_[own] > heights_[own - stride] + flat)) return false;
      if (at[axis] < last_[axis] && heights_[own + stride] > heights_[own] + flat) return false;
    }
    return true;
  }

  std::span<const double> heights_;
  int size_;
  Index first_{}, last_{};
};

int dimension_of_facet(const BoundingBox& facet) {
  return static_cast<int>(facet.upper[0] + facet.upper[1] + facet.upper[2] - facet.lower[0] - facet.lower[1] -
                          facet.lower[2]);
}

/// The cube's facets of this dimension.
std::vector<BoundingBox> facets_of(int cube_dimension, int dimension) {
  std::vector<BoundingBox> facets;
  for (int code = 0; code < kernels::grid_size(3, cube_dimension); ++code) {
    BoundingBox facet{};
    for (int axis = 0, rest = code; axis < cube_dimension; ++axis, rest /= 3) {
      facet.lower[axis] = rest % 3 == 2 ? 1 : 0;
      facet.upper[axis] = rest % 3 == 0 ? 0 : 1;
    }
    if (dimension_of_facet(facet) == dimension) facets.push_back(facet);
  }
  return facets;
}

bool lies_on(const Point& at, const BoundingBox& facet) {
  for (int axis = 0; axis < 3; ++axis)
    if (at[axis] < facet.lower[axis] || at[axis] > facet.upper[axis]) return false;
  return true;
}

bool is_cube_corner(const Point& at) {
  return std::all_of(at.begin(), at.end(), [](double x) { return x == 0 || x == 1; });
}

bool has_singular_node(const EntityKind& kind, int cell) {
  const CellBlock& block = kind.cell_block();
  MappedPoints map(cells_of(*kind.mesh, kind.block), lagrange_element(block.shape, block.order).nodes());
  const std::span<const Jacobian> jacobians = map.jacobians(cell);
  return std::any_of(jacobians.begin(), jacobians.end(), is_singular);
}

}  // namespace

EntitySearch::EntitySearch(const Objective& objective, const EntityKind& kind) : objective_(&objective), kind_(kind) {
  std::fill_n(cube_.upper.begin(), kind.dimension, 1);
}

LocalFit& EntitySearch::fit_of(std::size_t level) {
  constexpr std::array extra_degrees{0, 2, 7};
  if (!fits_[level])
    fits_[level].emplace(*objective_, kind_, objective_->solution.space->degree + extra_degrees[level]);
  return *fits_[level];
}

void EntitySearch::lower_bound_to(double bound, HeightRange& range) const {
  range.bound = std::min(range.bound, bound);
  if (range.bound <= range.top_node + objective_->resolution) range.bound = range.top_node;
}

void EntitySearch::tighten(int cell, HeightRange& range) {
  if (kind_.dimension == 0) return;
  fit_of(0).select(cell);
  lower_bound_to(fit_of(0).bound(1), range);
}

/// Fits the field on the entity, at rising degree and cost. Returns false as soon as a bound shows that no point
/// between the nodes is above both the nodes and `floor`.
bool EntitySearch::select(int cell, double floor, HeightRange& range) {
  const auto may_rise = [&](double bound) {
    lower_bound_to(bound, range);
    return range.bound > std::max(floor, range.top_node);
  };
  if (kind_.dimension == 0 || !may_rise(range.bound)) return false;
  cell_ = cell;
  const int degree = objective_->solution.space->degree;
  const bool has_formulas = objective_->field->formulas && objective_->field->formulas->any_varies();
  for (std::size_t i = 0; i < fits_.size(); ++i) {
    fit_ = &fit_of(i);
    fit_->select(cell);
    if (!may_rise(fit_->bound(1))) return false;
    if (fit_->error() == 0 || (i == 1 && (!has_formulas || fit_->roughness() < 1e-2))) break;
  }
  is_rough_ = !(fit_->roughness() < 0.1);
  return is_rough_ || may_rise(fit_->bound(std::clamp(degree, 2, 4)));
}

/// The starting points for climbs on the facet. The height of each is an upper bound on the peak that it can lead to.
std::vector<Peak> EntitySearch::starts_on(const Facet& facet, double floor, double bound) const {
  if (is_rough_) {
    const Peak sample = fit_->best_sample();
    const bool is_worth_it = dimension_of_facet(facet) == kind_.dimension && sample.height > floor;
    return is_worth_it ? std::vector<Peak>{{sample.at, bound}} : std::vector<Peak>();
  }
  std::vector<Peak> starts =
      NetPatch(fit_->net(), fit_->net_size(), facet)
          .local_maxima(fit_->net_bounds() ? floor - fit_->error() : -HUGE_VAL, objective_->resolution);
  for (Peak& start : starts) start.height = fit_->net_bounds() ? std::min(start.height + fit_->error(), bound) : bound;
  return starts;
}

Peak EntitySearch::climb_field(const Point& start, Facet facet) const {
  // The gradient may grow without limit towards a singular point.
  for (int axis = 0; axis < kind_.dimension && (axis > 0 || has_singular_node(kind_, cell_)); ++axis) {
    facet.lower[axis] = std::clamp(facet.lower[axis], singular_margin, 1 - singular_margin);
    facet.upper[axis] = std::clamp(facet.upper[axis], singular_margin, 1 - singular_margin);
  }
  const auto heights = [&](std::span<const Point> points, std::span<double> result) {
    std::vector<Point> references;
    for (const Point& point : points) references.push_back(from_cube(kind_.entity().shape, point));
    FieldSampler sampler(*objective_->field, objective_->solution, kind_.block, kind_.in_cell(references));
    const std::span<const double> values = sampler(cell_);
    std::transform(values.begin(), values.end(), result.begin(),
                   [&](double value) { return objective_->sign * value; });
  };
  return climb({.heights = heights,
                .box = facet,
                .is_norm = objective_->kind() == Measure::Kind::norm,
                .negligible = objective_->resolution / 16},
               start, 1e-4, 0.02);
}

/// If the peak cannot be above `floor`, the height returned may be only an upper bound.
Peak EntitySearch::climb_from(const Point& start, const Facet& facet, double floor) {
  if (is_rough_) return climb_field(start, facet);
  const auto heights = [this](std::span<const Point> points, std::span<double> result) {
    std::transform(points.begin(), points.end(), result.begin(), std::ref(*fit_));
  };
  const Peak peak = climb({.heights = heights,
                           .box = facet,
                           .is_norm = objective_->kind() == Measure::Kind::norm,
                           .negligible = objective_->resolution / 16},
                          start, 1e-3, 0.5 / fit_->net_size());
  if (fit_->error() == 0 || peak.height + fit_->error() <= floor) return {peak.at, peak.height + fit_->error()};
  return climb_field(peak.at, facet);
}

std::optional<Peak> EntitySearch::highest(int cell, double floor, HeightRange& range) {
  if (!select(cell, floor, range)) return std::nullopt;
  floor = std::max(floor, range.top_node + objective_->resolution);
  std::optional<Peak> best;
  double bound = range.top_node;
  for (const Peak& start : starts_on(cube_, range.top_node, range.bound)) {
    const Peak peak = start.height > floor ? climb_from(start.at, cube_, floor) : start;
    bound = std::max(bound, peak.height);
    if (!(peak.height > floor)) continue;
    best = peak;
    floor = peak.height + objective_->resolution;
  }
  // The bound stays just above the top node, so that peaks which tie with that node are still found later.
  range.bound = std::max(bound, std::min(range.bound, range.top_node + 2 * objective_->resolution));
  return best;
}

std::vector<Peak> EntitySearch::reaching(int cell, double level, HeightRange range) {
  std::vector<Peak> peaks;
  const double floor = std::nextafter(level, -HUGE_VAL);
  if (!select(cell, floor, range)) return peaks;
  for (int dimension = 1; dimension <= kind_.dimension; ++dimension) {
    const std::vector<Peak> lower = peaks;
    for (const Facet& facet : facets_of(kind_.dimension, dimension)) {
      if (std::any_of(lower.begin(), lower.end(), [&](const Peak& peak) { return lies_on(peak.at, facet); })) continue;
      for (const Peak& start : starts_on(facet, floor, range.bound))
        if (const Peak peak = climb_from(start.at, facet, floor); peak.height > floor && !is_cube_corner(peak.at))
          peaks.push_back(peak);
    }
  }
  return peaks;
}

}  // namespace lobatto
