#include <algorithm>
#include <cmath>
#include <optional>

#include "estimate/data/sensitivity.h"
#include "estimate/quick_estimates.h"
#include "expression/features/sweep.h"

namespace lobatto {
namespace {

/// The times that bound the spans in each of which a formula is surveyed once. They are evenly spaced, apart from the
/// first few at which it switches, so that a short pulse has a span of its own.
std::vector<double> span_ends(const Expression& expression, const Equation& equation) {
  constexpr int even_spans = 5;
  constexpr std::size_t most_ends = 12;
  const double end = equation.time();
  std::vector<double> ends;
  ends.reserve(most_ends);
  for (int i = 0; i <= even_spans; ++i) ends.push_back(end * i / even_spans);
  const auto [lower, upper] = bounding_box(equation.evidence().mesh);
  const Interval temperature{equation.temperature(), equation.temperature()};
  const Sweep sweep(expression, kernels::variable_time,
                    {{{lower[0], upper[0]}, {lower[1], upper[1]}, {lower[2], upper[2]}, {}, temperature}});
  int panels = 0;
  sweep.walk(0, end, [&](const Panel& panel) {
    if (panel.smoothness != Smoothness::smooth) ends.push_back(panel.to);
    return ends.size() < most_ends && ++panels < 200;
  });
  std::ranges::sort(ends);
  return ends;
}

void add_error(ErrorEstimate& estimate, std::size_t entries, double error, const Disturbance& disturbance,
               const Mesh& mesh) {
  if (!(error > 0)) return;
  std::vector<double>& part = estimate[ErrorSource::data];
  part.resize(entries);
  for (double& entry : part) entry += error;
  if (!std::isfinite(error)) return;
  CellNumbers& cells = own_shares(estimate, mesh);
  for (const auto& [entity, share] : disturbance.shares) cells[entity.block][entity.cell] += share * error;
}

/// Adds the errors of one equation's formulas. All its methods are collective.
class DataAudit {
 public:
  DataAudit(Evidence& evidence, const Physics& physics) : evidence_(&evidence), equation_(evidence, physics) {}

  void add(const DataFormula& formula) {
    const Surveyor surveyor(formula, equation_);
    const double effort = evidence_->guides_refinement ? 4 : 1;
    const bool is_initial = formula.role == FormulaRole::initial_value;
    std::vector<Disturbance> found;
    if (const Survey survey = surveyor.at(is_initial ? 0 : equation_.time(), effort); !survey.is_empty)
      found.push_back(disturbance_of(formula, survey, equation_, body()));
    const bool has_history = formula.role != FormulaRole::stiffness && formula.role != FormulaRole::weight &&
                             !is_initial && equation_.time() > 0 &&
                             formula.expression->depends_on(kernels::variable_time);
    if (has_history)
      if (Disturbance mean = mean_over_time(formula, surveyor, effort / 4); mean.load > 0)
        found.push_back(std::move(mean));

    const Mesh& mesh = evidence_->mesh;
    for (const Disturbance& disturbance : found) {
      for (std::size_t i = 0; i < evidence_->answers.size(); ++i)
        add_error(*evidence_->answers[i].error, evidence_->answers[i].values.size(),
                  error_of_answer(i, disturbance, equation_, body()), disturbance, mesh);
      add_error(evidence_->whole, 1, relative_change(disturbance, body()), disturbance, mesh);
    }
  }

 private:
  const BodyScales& body() { return body_ ? *body_ : body_.emplace(equation_); }

  Disturbance mean_over_time(const DataFormula& formula, const Surveyor& surveyor, double effort) {
    const std::vector<double> ends = span_ends(*formula.expression, equation_);
    Disturbance mean;
    for (std::size_t i = 1; i < ends.size(); ++i) {
      // The times are off centre by changing amounts, so that a moving source is met in all parts of a cell.
      const double time = std::lerp(ends[i - 1], ends[i], std::fmod(0.618034 * static_cast<double>(i), 1.0));
      if (const Survey survey = surveyor.at(time, effort); !survey.is_empty)
        mean.add((ends[i] - ends[i - 1]) / equation_.time(), disturbance_of(formula, survey, equation_, body()));
    }
    for (auto& [entity, share] : mean.shares) share /= mean.load;
    return mean;
  }

  Evidence* evidence_;
  Equation equation_;
  std::optional<BodyScales> body_;  ///< found once some formula is rough
};

}  // namespace

void estimate_data_errors(Evidence& evidence) {
  for (const Physics* physics : governing_physics(evidence.input)) {
    const std::vector<DataFormula> formulas = doubtful_formulas(evidence.input, *physics);
    if (formulas.empty()) continue;
    DataAudit audit(evidence, *physics);
    for (const DataFormula& formula : formulas) audit.add(formula);
  }
}

}  // namespace lobatto
