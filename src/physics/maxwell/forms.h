#pragma once

#include <map>
#include <memory>
#include <optional>

#include "model/forms/diffusion.h"
#include "physics/maxwell/laws/curl_curl.h"
#include "physics/maxwell/model.h"
#include "solvers/edges/edge_multigrid.h"

namespace lobatto {

/// What the solver must know about the coefficients before it is set up.
struct CoefficientSummary {
  std::vector<Batch> conductors;  ///< the cells in which c is above 0 somewhere
  bool is_singular = false;       ///< some cell, on any rank, is not a conductor
  double floor = 0;               ///< the least c in the preconditioner; if singular, it is too small to matter
  bool suits_floats = true;       ///< the rounding of the curl term in FP32 would not swamp c
};

/// A model's operators and their preconditioner, all multiplied by scale(). The model must outlive this object, which
/// must outlive what it returns. All methods are collective.
class MaxwellForms {
 public:
  MaxwellForms(const MaxwellModel& model, Backend& backend);

  const MaxwellModel& model() const { return *model_; }
  const CoefficientSummary& coefficients() const { return coefficients_; }
  double scale() const { return scale_; }

  /// The spaces at a degree, each made once. The edge unknowns are fixed on the walls.
  const std::shared_ptr<Dofs>& edges(int degree);
  const std::shared_ptr<const Space>& nodes(int degree);

  /// At the case's degree.
  const std::shared_ptr<Dofs>& dofs() { return edges(model_->input->degree.value); }
  Form matrix() { return operator_.form(dofs(), points_); }
  /// With c raised to the floor, if the matrix is singular.
  Form definite_matrix() { return (definite_ ? *definite_ : operator_).form(dofs(), points_); }
  Form load();

  /// The integral of the square of the current density, not multiplied by scale().
  double squared_current() const;

  /// Multigrid, not yet prepared.
  std::unique_ptr<Preconditioner> preconditioner(Precision precision);

 private:
  EdgeLevel level(int degree);

  const MaxwellModel* model_;
  Backend* backend_;
  int points_;
  CoefficientSummary coefficients_;
  double scale_;
  CurlCurl operator_;
  std::optional<CurlCurl> definite_;       ///< the operator with c raised to the floor, if it is singular
  std::optional<Diffusion> on_gradients_;  ///< the floored c term on gradients; absent if c is 0 everywhere
  std::vector<Patch> currents_;
  std::vector<std::shared_ptr<StoredData>> squared_currents_;
  std::map<int, std::shared_ptr<Dofs>> edges_;
  std::map<int, std::shared_ptr<const Space>> nodes_;
};

}  // namespace lobatto
