#pragma once

#include <array>
#include <vector>

#include "model/forms/patch.h"
#include "operators/bound_term.h"
#include "physics/solid/plastic/point_array.h"
#include "physics/solid/plastic/volume_projection.h"

namespace lobatto {

/// The cells of one block that may yield: their data at the quadrature points, and the terms of
/// kernels/laws/plasticity.h on them. It must outlive its sub-operators.
class YieldingCells {
 public:
  struct Settings {
    int quadrature = 0;
    bool plane_stress = false;
    double scale = 1;
  };

  /// The patch's expressions are by kernels::PlasticColumn. Starts compiling.
  YieldingCells(Patch patch, const Dofs& dofs, const Settings& settings);
  YieldingCells(const YieldingCells&) = delete;
  YieldingCells& operator=(const YieldingCells&) = delete;

  /// Call it before any sub-operator is applied. Collective.
  void prepare();

  /// Applying it takes a step from history(), and sets stress(), the Jacobian and the history that accept() keeps.
  const SubOperator& forces() const { return forces_; }
  const SubOperator& jacobian() const { return jacobian_; }
  /// Positive definite, without the projection, and as at the last freeze(). It has the same points at every degree.
  SubOperator approximation(const Dofs& level) const;

  void accept() { history_.copy_from(next_history_); }
  void freeze() { frozen_tangent_.copy_from(tangent_); }
  /// Makes the Jacobian that of the last freeze(), for a factorisation.
  void return_to_frozen() { tangent_.copy_from(frozen_tangent_); }

  const CellSet& cells() const { return *patch_.cells(); }
  const Quadrature& points() const { return rule_.whole; }
  /// By kernels::HistoryNumber.
  const PointArray& history() const { return history_; }
  const PointArray& stress() const { return stress_; }

  /// What later steps depend on: the history, and the tangent that the preconditioner was set up for.
  static constexpr std::array saved_names{"plastic strain", "frozen plastic tangent"};
  PointArray& saved(std::size_t index) { return index == 0 ? history_ : frozen_tangent_; }

 private:
  /// A term that precedes another. Its first output is projected.
  struct Pass {
    BoundTerm<double> term;
    int active_input = 0;
  };

  template <int dim, bool has_hoop>
  void make_forces(const Binding& u, const Dofs& dofs, double scale);
  template <int dim, bool has_hoop>
  void make_jacobian(const Binding& u, const Dofs& dofs);
  /// For a sub-operator whose first input is the displacement.
  FirstPass running(std::vector<Pass>& passes);

  Patch patch_;
  HistoryRule rule_;
  bool plane_stress_;
  PointArray history_, next_history_, stress_, tangent_, frozen_tangent_;
  VolumeProjection projection_;
  Binding geometry_, volume_, pressure_;
  std::vector<Pass> force_passes_, jacobian_passes_;
  SubOperator forces_, jacobian_;
};

}  // namespace lobatto
