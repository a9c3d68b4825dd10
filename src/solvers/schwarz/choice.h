#pragma once

#include <algorithm>
#include <memory>
#include <string>

#include "operators/form.h"
#include "solvers/lines/thin_cells.h"
#include "solvers/preconditioners/smoother_kind.h"

namespace lobatto {

/// The smoother that suits a mesh's cells.
struct SmootherPlan {
  int schwarz_steps = 0;  ///< 0 for another smoother
  bool has_lines = false;
  double stretch = 1;  ///< the cells' mean distortion; see CellForm
  /// A solid takes more steps on stretched cells. This fraction of them is still needed beside the lines.
  double relief = 1;
  std::string description = "Jacobi";
};

/// What cells of this mean distortion multiply a solid's smoothing steps by. Good tetrahedra have about 1.4.
inline double steps_for_stretch(double stretch) { return std::clamp(stretch / 1.4, 1.0, 8.0); }

/// From a sample of the cells. `metrics` are null but for scalar diffusion. The same on every rank. Collective.
SmootherPlan plan_smoother(const Mesh& mesh, const CellMetrics& metrics, int degree, SmootherKind wanted);

/// How multigrid smooths.
struct SmootherChoice {
  SmootherPlan plan{};
  std::shared_ptr<const lines::ThinCells> thin_cells = nullptr;  ///< for lines

  bool is_schwarz() const { return plan.schwarz_steps > 0; }
  bool has_lines() const { return plan.has_lines; }
  /// What the steps on displacements are multiplied by.
  double effort_for(const Dofs& dofs) const { return std::max(1.0, plan.relief * dofs.smoothing_effort()); }
};

/// It announces when Schwarz's is wanted and cannot be had. Collective.
SmootherChoice choose_smoother(const Form& form, SmootherKind wanted);

}  // namespace lobatto
