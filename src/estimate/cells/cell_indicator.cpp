#include "estimate/cells/cell_indicator.h"

#include <algorithm>
#include <cmath>

namespace lobatto {
namespace {

/// Fitted to the corner between a clamped face and a free one.
constexpr double edge_factor = 4;

double ratio_or_zero(double numerator, double denominator) { return denominator > 0 ? numerator / denominator : 0; }

}  // namespace

// Along a line the flux's error is a Legendre polynomial, which gives this exactly. The figures for simplices are
// fitted to smooth solutions on unstructured meshes.
double mean_over_corners(Shape shape, int degree) {
  if (is_tensor(shape)) return 1.0 / (2 * degree + 1);
  const double planar = 2.4 / ((degree + 1) * (degree + 1));
  return shape == Shape::triangle || shape == Shape::prism ? planar : planar * 2 / (degree + 1);
}

CellIndicator::CellIndicator(const SurveyPlan& plan, const VertexScatter& scatter)
    : plan_(&plan),
      scatter_(&scatter),
      degree_(plan.solution->space->degree),
      dimension_(dimension_of(plan.shape)),
      mean_over_corners_(mean_over_corners(plan.shape, degree_)) {}

/// A Legendre polynomial of degree p that is 1 at the ends of a line of length h has the slope p (p + 1) / h there.
Products<double> CellIndicator::from_residuals(const double* residuals, double thickness) const {
  const int rows = plan_->layout.residuals / 2;
  const double length = thickness / (degree_ * (degree_ + 1));
  Products<double> squares;
  for (int row = 0; row < rows; ++row)
    squares.add(length * length, {0, residuals[row] * residuals[row], residuals[rows + row] * residuals[rows + row]});
  squares.energy = std::sqrt(squares.flux) * std::sqrt(squares.gradient);
  return squares;
}

/// With no neighbour to compare with, the modes are taken to go on falling as they have.
Products<double> CellIndicator::from_top_modes(double top_energy, const OwnMeasures& own) const {
  const double share = ratio_or_zero(top_energy, own.energy);
  Products<double> squares;
  squares.add(0.25 * share * std::pow(share, 1.0 / std::max(1, degree_ - 1)) / mean_over_corners_,
              {own.energy, own.flux_square, own.gradient_square});
  return squares;
}

Products<double> CellIndicator::from_vertices(const OwnMeasures& own, double size, const std::int32_t* nodes) const {
  Products<double> sum, residuals, mean;
  int shared = 0;
  for (std::size_t corner = 0; corner < plan_->corners.size(); ++corner) {
    if (scatter_->count(nodes[corner]) < 2) continue;
    sum.add(1, scatter_->variance(nodes[corner]));
    if (plan_->layout.axes == 0) residuals.add(1, scatter_->residual_variance(nodes[corner]));
    ++shared;
  }
  if (shared == 0) return from_top_modes(own.top_energy, own);
  sum.energy = std::abs(sum.energy);
  residuals.energy = std::sqrt(residuals.flux) * std::sqrt(residuals.gradient);
  const double length = size / (degree_ * (degree_ + 1));
  sum.add(length * length / 2, residuals);
  mean.add(1.0 / shared, sum);
  return mean;
}

Products<double> CellIndicator::from_neighbours(int axis, const double* numbers, const std::int32_t* nodes,
                                                int& outer_ends) const {
  const AxisLayout& layout = plan_->layout;
  const double* normal = numbers + AxisLayout::normal;
  Products<double> largest;
  std::array<double, 6> deviations{};
  for (int end = 0; end < 2; ++end) {
    const std::vector<int>& corners = plan_->faces[axis][end];
    const double weight = 1 / static_cast<double>(corners.size());
    std::copy_n(numbers + layout.on_face(end), layout.residuals, deviations.begin());
    double outward = 0;  // the normals of cells that face each other cancel
    for (const int corner : corners) {
      const double* means = scatter_->means(nodes[corner]);
      for (int i = 0; i < layout.residuals; ++i) deviations[i] -= weight * means[i];
      for (int i = 0; i < 3; ++i) outward += weight * (2 * end - 1) * normal[i] * means[layout.residuals + i];
    }
    outer_ends += outward > 0.7 ? 1 : 0;
    const Products<double> squares = from_residuals(deviations.data(), numbers[AxisLayout::thickness]);
    if (squares.energy > largest.energy) largest = squares;
  }
  return largest;
}

/// A solid's loads vary little across a cell, so the divergence of its stress should not either.
Products<double> CellIndicator::from_imbalance(const double* numbers, double length) const {
  const AxisLayout& layout = plan_->layout;
  std::array<double, 6> changes{};
  for (int i = 0; i < layout.residuals; ++i)
    changes[i] = (numbers[layout.on_face(1) + i] - numbers[layout.on_face(0) + i]) / 2;
  return from_residuals(changes.data(), length);
}

/// A prism has no axes along its wall. But if it is thin, the divergence of its stress is itself nearly all error.
Products<double> CellIndicator::from_wall_imbalance(const double* numbers, const OwnMeasures& own) const {
  const AxisLayout& layout = plan_->layout;
  const double thickness = numbers[AxisLayout::thickness], width = std::sqrt(own.density / thickness);
  std::array<double, 6> means{};
  for (int i = 0; i < layout.residuals; ++i)
    means[i] = (numbers[layout.on_face(1) + i] + numbers[layout.on_face(0) + i]) / 2;
  return from_residuals(means.data(), std::max(0.0, 1 - 2 * thickness / width));
}

/// Across a wall that is one cell thick there is nothing to compare with. If it bends, all its stress is in the top
/// modes, and rightly so. Nor do the neighbours show much of a singularity along a solid's edge, as where it is
/// clamped.
Products<double> CellIndicator::from_axes(const double* axes, const OwnMeasures& own, const std::int32_t* nodes,
                                          bool& is_thin) const {
  const AxisLayout& layout = plan_->layout;
  const bool is_solid = plan_->flux->components > 6;
  Products<double> sum, at_edge;
  int outer_axes = 0;
  double thinnest = HUGE_VAL, longest = 0;
  for (int i = 0; i < layout.axes; ++i, axes += layout.size()) {
    int outer_ends = 0;
    const Products<double> compared = from_neighbours(layout.first_axis + i, axes, nodes, outer_ends);
    if (outer_ends < 2)
      sum.add(1, compared);
    else
      sum.add(1, is_solid ? from_imbalance(axes, axes[AxisLayout::thickness])
                          : from_top_modes(axes[AxisLayout::top_energy], own));
    if (is_solid && outer_ends == 2 && plan_->shape == Shape::prism) at_edge = from_wall_imbalance(axes, own);
    if (is_solid && outer_ends == 1) at_edge.add(1, from_imbalance(axes, 1));
    thinnest = std::min(thinnest, axes[AxisLayout::thickness]);
    longest = std::max(longest, axes[AxisLayout::thickness]);
    outer_axes += outer_ends == 1 ? 1 : 0;
    is_thin = is_thin || outer_ends == 2;
  }
  // Where a thin wall is clamped it cannot contract. A cell spreads that over its whole length, and is too stiff.
  const double wall_factor = (2 * degree_ + 1) * degree_ * (degree_ + 1) / 3.0;
  if (is_thin)
    sum.add(wall_factor * thinnest * thinnest, at_edge);
  else if (outer_axes > 1)
    sum.add(std::max(edge_factor, wall_factor * std::min(6.0, (longest / thinnest - 1) / 2)) * thinnest * thinnest,
            at_edge);
  return sum;
}

/// The length in the directions in which the flux varies most.
double CellIndicator::size_of(const OwnMeasures& own, const double* axes) const {
  const AxisLayout& layout = plan_->layout;
  if (layout.axes == 0) return dimension_ == 3 ? std::cbrt(own.density) : std::pow(own.density, 1.0 / dimension_);
  double weights = 0, squares = 0;
  for (const double* axis = axes; axis < axes + std::ptrdiff_t{layout.axes} * layout.size(); axis += layout.size()) {
    weights += axis[AxisLayout::top_energy];
    squares += axis[AxisLayout::top_energy] * axis[AxisLayout::thickness] * axis[AxisLayout::thickness];
  }
  if (plan_->shape != Shape::prism) return std::sqrt(ratio_or_zero(squares, weights));
  squares += std::max(0.0, own.top_energy - weights) * own.density / axes[AxisLayout::thickness];
  return std::sqrt(ratio_or_zero(squares, own.top_energy));
}

CellError CellIndicator::operator()(const OwnMeasures& own, const double* axes, const std::int32_t* nodes,
                                    Products<double>& squares) const {
  const double size = size_of(own, axes);
  Products<double> at_corners = from_vertices(own, size, nodes);
  bool is_thin = false;
  at_corners.add(1, from_axes(axes, own, nodes, is_thin));
  // The vertices tell little of a cell of high degree, and may tell nothing if they are all on the walls.
  const double fall = std::min(1.0, ratio_or_zero(own.top_energy, own.middle_energy));
  const double tail = own.top_energy * (is_thin ? std::min(1.0, 2 * std::sqrt(fall)) : fall);
  if (const double lack = tail / mean_over_corners_ - at_corners.energy; lack > 0)
    at_corners.add(lack / own.energy, {own.energy, own.flux_square, own.gradient_square});

  // The flux has a spike at a singular vertex, which says more than the cell's error is, and far more than that of its
  // neighbours. Even there the modes that are missing hold only a few times the energy of the top ones.
  const double unbounded = mean_over_corners_ * at_corners.energy;
  const double error = degree_ > 1 ? std::min(unbounded, own.top_energy) : unbounded;
  const double kept = ratio_or_zero(error, unbounded);
  squares.add(own.volume * kept, at_corners);
  const double gradient_error = std::sqrt(kept * at_corners.gradient);
  const double decay = degree_ > 1 ? ratio_or_zero(error, own.top_energy) : 0;
  // A smooth error waves within the cell. That at a singularity does not, and so adds up to more.
  const double reach = size * (mean_over_corners_ / 2 + decay * std::sqrt(mean_over_corners_) / 2);
  return {.volume = own.volume,
          .energy = own.volume * own.energy,
          .error = own.volume * error,
          .decay = decay,
          .flux_error = std::sqrt(kept * at_corners.flux),
          .gradient_error = std::min(1.0, ratio_or_zero(gradient_error, std::sqrt(own.gradient_square))),
          .value_error = gradient_error * reach};
}

}  // namespace lobatto
