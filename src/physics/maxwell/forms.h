#pragma once

#include <map>
#include <memory>
#include <optional>

#include "model/forms/diffusion.h"
#include "physics/maxwell/laws/curl_curl.h"
#include "physics/maxwell/model.h"
#include "solvers/edges/edge_multigrid.h"

namespace lobatto {

/// What the solver must know of the coefficients beforehand.
struct MaxwellSurvey {
  std::vector<Batch> conductors;  ///< the cells in which c is above 0 somewhere
  bool is_singular = false;       ///< some cell, on some rank, is none
  double floor = 0;               ///< the least c that the preconditioner takes: too small to matter, if singular
  bool suits_floats = true;       ///< the curl's rounding in FP32 would not swamp c
};

/// A model's operators and their preconditioner, all times scale(). The model must outlive this, and this them.
/// Everything is collective.
class MaxwellForms {
 public:
  MaxwellForms(const MaxwellModel& model, Backend& backend);

  const MaxwellModel& model() const { return *model_; }
  const MaxwellSurvey& survey() const { return survey_; }
  double scale() const { return scale_; }

  /// Each degree's are made once. The edges are fixed on the walls.
  const std::shared_ptr<Dofs>& edges(int degree);
  const std::shared_ptr<const Space>& nodes(int degree);

  /// At the case's degree.
  const std::shared_ptr<Dofs>& dofs() { return edges(model_->input->degree.value); }
  Form matrix() { return operator_.form(dofs(), points_); }
  Form load();

  /// The integral of the square of the current density, with no scale.
  double squared_current() const;

  /// Multigrid, not yet prepared.
  std::unique_ptr<Preconditioner> preconditioner(Precision precision);

 private:
  EdgeLevel level(int degree);

  const MaxwellModel* model_;
  Backend* backend_;
  int points_;
  MaxwellSurvey survey_;
  double scale_;
  CurlCurl operator_;
  std::optional<CurlCurl> definite_;       ///< with the floor under c, if that is needed
  std::optional<Diffusion> on_gradients_;  ///< likewise; absent if c is 0 everywhere
  std::vector<Patch> currents_;
  std::vector<std::shared_ptr<StoredData>> squared_currents_;
  std::map<int, std::shared_ptr<Dofs>> edges_;
  std::map<int, std::shared_ptr<const Space>> nodes_;
};

}  // namespace lobatto
