// The harmonic analysis: (K + i omega C - omega² M) u = f at each of a list of frequencies.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>
#include <vector>

#include "analysis/failures.h"
#include "analysis/linear_solves.h"
#include "base/log.h"
#include "base/wording.h"
#include "model/case/spectral.h"
#include "model/systems/excitation.h"
#include "solvers/eigen/frequency_response.h"
#include "solvers/eigen/subspace_iteration.h"

namespace lobatto {
namespace {

/// The static equations with a multiple of the mass added, which makes them regular for a body that is free to move.
class ShiftedStatics final : public LinearEquations {
 public:
  ShiftedStatics(LinearProblem& statics, const Eigenproblem& equations, double shift)
      : statics_(&statics), equations_(&equations), shift_(shift) {}

  Dofs& dofs() const override { return statics_->dofs(); }
  double scale() const override { return statics_->scale(); }
  void explain_bad_numbers() const override { statics_->explain_bad_numbers(); }
  Array<double> load() override { return statics_->load(); }

  LinearSystem matrix() override {
    if (equations_->saddle) return equations_->saddle->shifted(shift_);
    LinearSystem system = statics_->matrix();
    if (shift_ == 0) return system;
    system.form = shifted(std::move(system.form));
    system.coarse_forms = [this, plain = system.coarse_forms](int degree) { return shifted(plain(degree)); };
    return system;
  }

  RefinedSolution refine(LinearSolver& /*solver*/, const Array<double>& /*load*/, Loading /*loading*/,
                         Array<double> x) override {
    return {std::move(x)};
  }

 private:
  Form shifted(Form form) const {
    for (SubOperator& part : equations_->masses(form.test, shift_).parts) form.parts.push_back(std::move(part));
    return form;
  }

  LinearProblem* statics_;
  const Eigenproblem* equations_;
  double shift_;
};

double damping_of(const Case& input, const char* key) {
  const Value* damping = input.document.find("damping");
  return damping == nullptr ? 0 : optional_number(*damping, key).value_or(0);
}

void check_free_body(const Case& input, const Excitation& excitation, std::span<const double> frequencies,
                     const Communicator& communicator) {
  if (std::ranges::min(frequencies) == 0)
    throw input_error(input.document["frequencies"].place,
                      "the body is free to move, so it has no response at a frequency of 0",
                      "Start above 0, or hold the body.");
  if (damping_of(input, "ratio") > 0 && !excitation.fixed.is_zero(communicator))
    throw input_error(input.document["damping"].place,
                      "a damping ratio does not work with a given displacement on a body that is free to move",
                      "Hold its other motions too, or give the damping as `mass` and `stiffness`.");
}

void refuse_resonances(const Case& input, const FrequencyResponse& response, std::span<const double> frequencies) {
  for (int k = 0; k < std::ssize(frequencies); ++k)
    if (response.is_singular_at(k))
      throw NoAnswer(StopReason::unstable, input.document["frequencies"].place,
                     {fmt::format("{:.10g} is a natural frequency and nothing damps it, so the response has no bound",
                                  frequencies[k]),
                      "Add `damping`, or move that frequency."});
}

void record_responses(const HarmonicProblem& problem, FrequencyResponse& response, AnalysisContext& context) {
  constexpr int batch = 8;  // frequencies for each reading of the basis
  const std::vector<double>& frequencies = context.result.frequencies;
  const int all = static_cast<int>(frequencies.size());
  for (int first = 0; first < all; first += batch) {
    const int count = std::min(batch, all - first);
    std::vector<Array<double>> parts = response.displacements(first, count);
    std::vector<Array<double>> forces;
    if (context.input.has_report(ReportKind::of_physics)) forces = response.residuals(first, count);
    const auto solution = [&](int part) {
      RefinedSolution refined{std::move(parts[part])};
      if (!forces.empty()) refined.reactions = at_constrained_nodes(problem.dofs(), forces[part], 1 / problem.scale());
      Solution made = problem.solution(std::move(refined));
      made.time = frequencies[first + part / 2];
      return made;
    };
    for (int k = 0; k < count; ++k) {
      const Solution real = solution(2 * k), imaginary = solution(2 * k + 1);
      context.observer.record_step({.number = first + k + 1,
                                    .is_last = first + k + 1 == all,
                                    .solution = real,
                                    .totals = context.result.totals,
                                    .imaginary = &imaginary});
    }
  }
}

}  // namespace

void analyse(HarmonicProblem& problem, AnalysisContext& context) {
  const Case& input = context.input;
  const std::vector<double> frequencies = frequencies_of(input);
  const Excitation excitation = problem.excitation();
  if (excitation.is_free) check_free_body(input, excitation, frequencies, problem.dofs().communicator());

  // The forms are scaled, which amounts to another unit of time.
  const double time_unit = std::sqrt(problem.scale() / problem.mass_scale());
  std::vector<double> omegas;
  omegas.reserve(frequencies.size());
  for (const double frequency : frequencies) omegas.push_back(2 * std::numbers::pi * frequency * time_unit);
  const double shift = excitation.is_free ? std::pow(std::ranges::max(omegas), 2) : 0;

  const Eigenproblem equations = problem.equations();
  Operator<double> mass(equations.mass);
  ShiftedStatics statics(*excitation.statics, equations, shift);
  LinearSolves solves(*excitation.statics, context);
  Array<double> load = statics.load();
  Array<double> lifting = solves.solve(statics, excitation.fixed, Loading::without_load).x;
  if (!std::isfinite(one_norm(problem.dofs(), load))) problem.explain_bad_numbers();
  context.keep_matrix(equations.stiffness, problem);

  FrequencyResponse response({.solver = &solves.solver(),
                              .mass = &mass,
                              .shift = shift,
                              .load = std::move(load),
                              .lifting = std::move(lifting),
                              .damping = {.mass = damping_of(input, "mass") * time_unit,
                                          .stiffness = damping_of(input, "stiffness") / time_unit,
                                          .ratio = damping_of(input, "ratio")},
                              .zero_multipliers = equations.saddle ? equations.saddle->zero_multipliers : nullptr},
                             std::move(omegas));
  const SolveResult solve = response.solve();
  context.count(solve);
  context.note_preconditioner(solves.solver().preconditioner_used());
  context.end_solve();
  if (!solve.converged) throw linear_failure(input, context.solver_totals(), problem);
  refuse_resonances(input, response, frequencies);
  log::line("basis", fmt::format("{} for {} {}", counted(response.basis_size(), "vector"), frequencies.size(),
                                 frequencies.size() == 1 ? "frequency" : "frequencies"));
  context.result.frequencies = frequencies;
  record_responses(problem, response, context);
}

}  // namespace lobatto
