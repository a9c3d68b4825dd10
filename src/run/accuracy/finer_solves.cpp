#include "run/accuracy/finer_solves.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/log.h"
#include "base/stopwatch.h"
#include "estimate/history_errors.h"
#include "mesh/refine/refine.h"
#include "results/running_extremes.h"
#include "results/stop_signal.h"
#include "run/accuracy/compared_answers.h"
#include "run/accuracy/extrapolation.h"
#include "run/accuracy/room.h"
#include "run/accuracy/solve_cost.h"
#include "run/accuracy/trial.h"
#include "run/stage/degree.h"

namespace lobatto {
namespace {

// What the finer solves of a stage may cost together, as seconds_to_solve() counts.
constexpr double seconds_by_default = 0.045;
constexpr double seconds_without_quick_estimate = 1;  ///< if the degree is to be chosen, and there is nothing to go by
constexpr double seconds_before_failing = 60;
constexpr double unlimited_seconds = std::numeric_limits<double>::infinity();
/// The second degree above only makes the estimate surer, so it never gets more than this.
constexpr double seconds_for_second_degree = 2;

/// Whether an answer has no quick estimate. A derived report gets its own later.
bool lacks_estimate(const Summary& summary, const Case& input) {
  const auto lacks = [](const ErrorEstimate& error) { return !error.exists() && !error.singularity; };
  for (std::size_t i = 0; i < summary.reports.size(); ++i)
    if (input.reports[i].kind != ReportKind::value && lacks(summary.reports[i].error)) return true;
  return summary.is_per_frequency || summary.eigenvalue_errors.size() < summary.eigenvalues.size() ||
         std::ranges::any_of(summary.eigenvalue_errors, lacks);
}

double seconds_allowed(const StageRun& run) {
  const AccuracySettings& accuracy = run.input().accuracy;
  if (accuracy.estimation == Estimation::thorough) return unlimited_seconds;
  if (accuracy.estimation != Estimation::automatic) return 0;
  const bool is_blind = accuracy.chooses_degree && lacks_estimate(run.summary(), run.input());
  return is_blind ? seconds_without_quick_estimate : seconds_by_default;
}

/// What a trial makes finer.
struct Refinement {
  int degrees = 0;
  bool shortens_steps = false;
  bool halves_cells = false;
  int earlier_degrees = 0;  ///< of the earlier stages, whose steps are then shortened too
};

/// The solves that one stage's answers are compared with.
class OtherSolves {
 public:
  OtherSolves(const std::deque<StageRun>& stages, std::size_t index) : stages_(&stages), index_(index) {
    const StageRun& run = stages[index];
    first_ = run.takes_fields() || run.input().has_report(ReportKind::value) ? 0 : index;
  }

  double seconds_for(const Refinement& refinement) const {
    const StageRun& run = (*stages_)[index_];
    double seconds = 0;
    for (std::size_t i = first_; i <= index_; ++i) {
      const StageRun& stage = (*stages_)[i];
      // A stage that has been restored has no counts, and is taken to be as large as this one.
      const Summary& solved = stage.summary().dofs > 0 ? stage.summary() : run.summary();
      const Refinement own = of_stage(i, refinement);
      seconds += seconds_to_solve(stage.input(), solved,
                                  {own.degrees, growth_of_cells(refinement), own.shortens_steps ? 2.0 : 1.0});
    }
    return seconds;
  }

  /// None if it has no answer, is refused, or would not fit; or if the run has been asked to stop.
  std::optional<Summary> solve(const Refinement& refinement, Backend& backend) const {
    const Mesh& mesh = (*stages_)[index_].mesh();
    std::vector<CaseStage> changed;
    double growth = growth_of_cells(refinement);
    if (refinement.halves_cells && mesh.hanging) return std::nullopt;
    for (std::size_t i = first_; i <= index_; ++i) {
      const StageRun& stage = (*stages_)[i];
      const Refinement own = of_stage(i, refinement);
      const int degree = stage.input().degree.value;
      if (degree + own.degrees < 1 || degree + own.degrees > highest_degree(mesh)) return std::nullopt;
      growth = std::max(growth, growth_with_degree(mesh, degree, degree + own.degrees));
      Case input = at_degree(stage.input(), degree + own.degrees);
      input.accuracy.estimation = Estimation::none;
      if (refinement.halves_cells) ++input.mesh.refine;  // ties read it
      changed.push_back(
          {stage.stage().name, own.shortens_steps ? with_shorter_steps(std::move(input), stage.summary()) : input});
    }
    // A short solve is made all the same, so that a stop does not change the degree that is chosen.
    const bool is_stopped =
        seconds_for(refinement) > seconds_for_second_degree && mesh.communicator.any(is_stop_requested());
    if (is_stopped || (growth > 1 && growth > room_to_grow(backend))) return std::nullopt;
    return answers_of_trial(std::move(changed), mesh, refinement.halves_cells, backend);
  }

 private:
  double growth_of_cells(const Refinement& refinement) const {
    return refinement.halves_cells ? 1 << (*stages_)[index_].mesh().dimension : 1;
  }

  Refinement of_stage(std::size_t stage, const Refinement& refinement) const {
    if (stage == index_) return refinement;
    if (refinement.earlier_degrees == 0) return {};
    const StageRun& earlier = (*stages_)[stage];
    const int room = highest_degree(earlier.mesh()) - earlier.input().degree.value;
    return {room > 0 ? std::min(refinement.earlier_degrees, room) : -1, has_error_of_steps(earlier.input())};
  }

  static std::optional<Summary> answers_of_trial(std::vector<CaseStage> stages, const Mesh& mesh, bool halves_cells,
                                                 Backend& backend) {
    try {
      const std::optional<Mesh> refined = halves_cells ? std::optional(refine(mesh, 1, mesh.source)) : std::nullopt;
      Trial trial(std::move(stages), refined ? *refined : mesh);
      if (trial.solve(backend)) return std::nullopt;
      return std::move(trial.stages().back().summary());
    } catch (const Error& error) {
      // A lack of memory may be this rank's alone, and the others would then wait for it.
      const bool is_shared = error.status() != ExitStatus::out_of_resources || mesh.communicator.size() == 1;
      if (!is_shared || error.status() == ExitStatus::fault) throw;
      return std::nullopt;
    }
  }

  const std::deque<StageRun>* stages_;
  std::size_t index_;
  std::size_t first_;  ///< of the stages that must be solved
};

/// Makes the solves in the order of their worth, as far as the time allows.
class ThoroughEstimate {
 public:
  ThoroughEstimate(std::deque<StageRun>& stages, std::size_t index, Backend& backend, double seconds)
      : stages_(&stages), index_(index), others_(stages, index), backend_(&backend), seconds_left_(seconds) {}

  /// As estimate_by_finer_solves().
  bool make() {
    const Stopwatch clock;
    const double compiled = backend_->compile_seconds();
    std::optional<Summary> higher = solve_if_affordable({.degrees = 1});
    if (has_error_of_steps(input())) estimate_part(ErrorSource::steps, {.shortens_steps = true});
    if (run().takes_fields()) estimate_earlier_stages();
    const bool may_raise = estimate_space(std::move(higher));
    summary().seconds.estimate += clock.seconds() - (backend_->compile_seconds() - compiled);
    return may_raise;
  }

 private:
  StageRun& run() { return (*stages_)[index_]; }
  Summary& summary() { return run().summary(); }
  const Case& input() { return run().input(); }

  std::optional<Summary> solve_if_affordable(const Refinement& refinement) {
    const double seconds = others_.seconds_for(refinement);
    if (seconds > seconds_left_) return std::nullopt;
    std::optional<Summary> solved = others_.solve(refinement, *backend_);
    if (solved) seconds_left_ -= seconds;
    return solved;
  }

  /// Twice the change is the whole error of a method of first order, and one and a half times that of one of second.
  bool estimate_part(ErrorSource source, const Refinement& refinement) {
    const std::optional<Summary> finer = solve_if_affordable(refinement);
    if (!finer) return false;
    for (ComparedAnswer& answer : compare_answers(summary(), std::span(&*finer, 1), input())) {
      for (double& change : answer.changes.front()) change *= 2;
      (*answer.error)[source] = std::move(answer.changes.front());
    }
    return true;
  }

  /// It takes two degrees, since one may add nothing by a symmetry. Neither finds what the earlier stages' quadrature
  /// has missed of a formula, or what their facets have done.
  void estimate_earlier_stages() {
    if (!estimate_part(ErrorSource::earlier_stages, {.earlier_degrees = 2})) return;
    double missed = 0;
    for (std::size_t i = 0; i < index_; ++i)
      for (const ErrorSource source : {ErrorSource::data, ErrorSource::facets})
        for (const double fraction : (*stages_)[i].whole_error()[source]) missed += fraction;
    for (const ComparedAnswer& answer : compare_answers(summary(), {}, input())) {
      std::vector<double>& part = (*answer.error)[ErrorSource::earlier_stages];
      for (std::size_t entry = 0; entry < part.size(); ++entry) part[entry] += missed * std::abs(answer.values[entry]);
    }
  }

  bool estimate_space(std::optional<Summary> higher) {
    const ErrorList hidden = errors_hidden_from_degrees(summary(), input(), run().mesh());
    if (!higher) {
      estimate_downwards(hidden);
      return false;
    }
    if (input().analysis == Analysis::fit)
      if (const std::optional<Summary> lower = others_.solve({.degrees = -1}, *backend_))
        return estimate_fit(summary(), *lower, *higher, input());
    std::vector solves{std::move(*higher)};
    const std::optional<Summary> refined = hidden.empty() ? std::nullopt : solve_if_affordable({.halves_cells = true});
    seconds_left_ = std::min(seconds_left_, seconds_for_second_degree);
    if (std::optional<Summary> second = solve_if_affordable({.degrees = 2})) solves.push_back(std::move(*second));
    estimate_from_higher_degrees(summary(), solves, refined ? &*refined : nullptr, input(), hidden);
    return true;
  }

  void estimate_downwards(const ErrorList& hidden) {
    std::vector<Summary> lower;
    // Degree 1 is too far off to tell the rate of convergence.
    for (int below = 1; below <= (input().degree.value > 3 ? 2 : 1); ++below) {
      std::optional<Summary> solved = others_.solve({.degrees = -below}, *backend_);
      if (!solved) break;
      lower.push_back(std::move(*solved));
    }
    if (lower.empty()) return;
    log::line("accuracy", fmt::format("degree {} has no answer to compare with, so the errors are judged by degree {}",
                                      input().degree.value + 1, input().degree.value - 1));
    estimate_from_lower_degrees(summary(), lower, input(), hidden);
  }

  std::deque<StageRun>* stages_;
  std::size_t index_;
  OtherSolves others_;
  Backend* backend_;
  double seconds_left_;
};

bool can_afford_higher_degree(const std::deque<StageRun>& stages, std::size_t index, double seconds) {
  const StageRun& run = stages[index];
  const bool has_answers = !run.input().reports.empty() || !run.summary().eigenvalues.empty();
  return has_answers && OtherSolves(stages, index).seconds_for({.degrees = 1}) <= seconds;
}

}  // namespace

bool has_error_of_steps(const Case& input) {
  return input.analysis == Analysis::transient || depends_on_path(input) ||
         (input.has_steps && std::ranges::any_of(input.reports, is_over_time));
}

Case with_shorter_steps(Case input, const Summary& solved) {
  input.load_steps = 2 * (input.study.has_time ? input.load_steps : std::max(input.load_steps, solved.solver.steps));
  if (!input.study.has_time) return input;
  TimeSettings& time = input.time;
  if (time.tolerance) {
    *time.tolerance /= 8;
    time.max_step = time.max_step.value_or(time.end / 10) / 2;
  }
  if (time.step) time.step = std::min(*time.step, time.end) / 2;
  // A step that has been divided would be divided in much the same way at half its length.
  if (!time.tolerance && solved.solver.rejected_steps > 0)
    while (*time.step > time.end / 24) *time.step /= 2;
  return input;
}

bool estimate_by_finer_solves(std::deque<StageRun>& stages, std::size_t index, Backend& backend) {
  const double seconds = seconds_allowed(stages[index]);
  return !can_afford_higher_degree(stages, index, seconds) || ThoroughEstimate(stages, index, backend, seconds).make();
}

void confirm_by_finer_solves(std::deque<StageRun>& stages, std::size_t index, Backend& backend) {
  if (stages[index].input().accuracy.estimation == Estimation::automatic &&
      can_afford_higher_degree(stages, index, seconds_before_failing))
    ThoroughEstimate(stages, index, backend, seconds_before_failing).make();
}

}  // namespace lobatto
