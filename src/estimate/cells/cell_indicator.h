#pragma once

#include "estimate/cells/cell_errors.h"
#include "estimate/cells/cell_survey.h"

namespace lobatto {

/// Finds the error in cells of one block, from their own measures and the scatter at their vertices. The arguments must
/// outlive it.
class CellIndicator {
 public:
  CellIndicator(const SurveyPlan& plan, const VertexScatter& scatter);

  /// `axes` is as CellSurvey gives it. Adds the squares of the errors at the corners, times the volume, to `squares`.
  CellError operator()(const OwnMeasures& own, const double* axes, const std::int32_t* nodes,
                       Products<double>& squares) const;

 private:
  Products<double> along_axis(int axis, const double* numbers, const OwnMeasures& own, const std::int32_t* nodes) const;
  Products<double> from_residuals(const double* residuals, double thickness) const;
  Products<double> from_top_modes(double top_energy, const OwnMeasures& own) const;
  double size_of(const OwnMeasures& own, const double* axes) const;

  const SurveyPlan* plan_;
  const VertexScatter* scatter_;
  int degree_, dimension_;
  double mean_over_corners_;  ///< the mean square of an error, over its square at the corners
};

}  // namespace lobatto
