#pragma once

#include <array>
#include <optional>
#include <vector>

#include "estimate/cells/cell_modes.h"
#include "estimate/cells/vertex_scatter.h"
#include "model/fields/solution.h"
#include "model/sampling/nodes_to_points.h"

namespace lobatto {

/// What a cell tells of itself. The products are means over it.
struct OwnMeasures {
  double volume;
  double density;  ///< as Jacobian::density
  double energy, flux_square, gradient_square;
  double middle_energy, top_energy;  ///< of those bands of modes
};

/// On a regular mesh of even degree the leading error of the flux does not jump between cells, but its divergence does
/// (Babuska and Yu). Cells with line axes may be long and thin, so they keep these numbers for each, from degree 2 on.
struct AxisLayout {
  int first_axis = 0, axes = 0;  ///< none, on other cells
  int residuals = 0;             ///< the components of the flux's divergence or curl, and then of the gradient's; or 0

  static constexpr int normal = 0, thickness = 3, top_energy = 4;
  /// The mean residuals on the face at one end of the axis.
  int on_face(int end) const { return 5 + end * residuals; }
  int size() const { return on_face(2); }
  /// A corner's sample ends with its residuals, and the sum of the outward normals of its faces along those axes.
  int sample_size() const { return residuals + (axes > 0 ? 3 : 0); }
};

/// A term of a divergence or a curl.
struct ResidualTerm {
  int row, component, coordinate;
  double factor;
};

/// How the cells of one block are surveyed.
struct SurveyPlan {
  SurveyPlan(const Field& the_flux, const Solution& the_solution, int the_block);

  const Field* flux;
  const Solution* solution;
  int block;
  Shape shape;
  CellModes modes;
  std::vector<int> corners;  ///< among the nodes of the modes' element
  int middle = 0;            ///< the node nearest to the centre
  std::vector<ResidualTerm> terms;
  AxisLayout layout;
  /// The corners on the face at each end of each axis.
  std::array<std::array<std::vector<int>, 2>, 3> faces;
};

/// Samples a solution's flux and gradient in a few cells at once. The plan must outlive it.
class CellSurvey {
 public:
  /// Where the results for consecutive cells go.
  struct Results {
    OwnMeasures* measures;
    double* axes;     ///< [cell][axis][AxisLayout]
    double* samples;  ///< [cell][corner][sample_size]; see VertexScatter
    std::size_t sample_size;
  };

  explicit CellSurvey(const SurveyPlan& plan);

  void operator()(const LaneCells& cells, const Results& results);

 private:
  void survey_corners(std::span<const Lanes> values);
  void survey_residuals(std::span<const Lanes> values);
  void survey_modes(std::span<const Lanes> values, const LaneCells& cells, OwnMeasures* measures);

  const SurveyPlan* plan_;
  FieldSampler sampler_;
  std::optional<BasicNodesToPoints<Lanes>> to_corners_;
  std::size_t width_;           ///< of a sample of these cells
  std::vector<Lanes> samples_;  ///< [corner][width]
  std::vector<Lanes> axes_, slopes_, coefficients_, scratch_;
};

}  // namespace lobatto
