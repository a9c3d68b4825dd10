#pragma once

#include "estimate/cells/cell_errors.h"
#include "estimate/cells/cell_survey.h"

namespace lobatto {

/// The mean square of the flux's error in a cell, over its square at the corners.
double mean_over_corners(Shape shape, int degree);

/// Finds the error in cells of one block, from their own measures and the scatter at their vertices. The arguments must
/// outlive it.
class CellIndicator {
 public:
  CellIndicator(const SurveyPlan& plan, const VertexScatter& scatter);

  /// `axes` is as CellSurvey gives it. Adds the squares of the errors at the corners, times the volume, to `squares`.
  CellError operator()(const OwnMeasures& own, const double* axes, const std::int32_t* nodes,
                       Products<double>& squares) const;

 private:
  Products<double> from_vertices(const OwnMeasures& own, double size, const std::int32_t* nodes) const;
  /// Sets `is_thin` if the cell has no neighbour at either end of some axis.
  Products<double> from_axes(const double* axes, const OwnMeasures& own, const std::int32_t* nodes,
                             bool& is_thin) const;
  /// Also counts the axis' ends that have no neighbour.
  Products<double> from_neighbours(int axis, const double* numbers, const std::int32_t* nodes, int& outer_ends) const;
  Products<double> from_imbalance(const double* numbers, double length) const;
  Products<double> from_wall_imbalance(const double* numbers, const OwnMeasures& own) const;
  Products<double> from_residuals(const double* residuals, double thickness) const;
  Products<double> from_top_modes(double top_energy, const OwnMeasures& own) const;
  double size_of(const OwnMeasures& own, const double* axes) const;

  const SurveyPlan* plan_;
  const VertexScatter* scatter_;
  int degree_, dimension_;
  double mean_over_corners_;
};

}  // namespace lobatto
