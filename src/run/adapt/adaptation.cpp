#include "run/adapt/adaptation.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/log.h"
#include "base/stopwatch.h"
#include "base/wording.h"
#include "mesh/cad/meshing.h"
#include "model/case/spectral.h"
#include "run/accuracy/compared_answers.h"
#include "run/accuracy/finer_solves.h"
#include "run/accuracy/room.h"
#include "run/accuracy/verdict.h"
#include "run/adapt/best_pass.h"
#include "run/adapt/scope.h"

namespace lobatto {
namespace {

constexpr int most_passes = 60;

/// A pass after one that has missed by more is unlikely to be the last, and so stages no files.
constexpr double within_reach = 30;

/// No pass makes the unknowns grow by a larger factor.
constexpr double ample_room = 10;

/// A geometry is meshed again, up to so many times, while its cells take more of the error that is allowed.
constexpr int most_closeness = 3;
constexpr double most_share_of_facets = 0.4;

double largest_need(std::span<const OpenGoal> goals) {
  return goals.empty() ? 0 : std::ranges::max(goals, {}, &OpenGoal::need).need;
}

Error nothing_to_adapt_to(const Case& input) {
  return input_error(input.accuracy.place, "`accuracy` is that of the reports, and the case has none",
                     "Add a `report` of the number that matters, such as a peak or the energy.");
}

}  // namespace

Adaptation::Adaptation(const StagedCase& input, const Mesh& mesh, Backend& backend,
                       std::vector<const OutputFolder*> folders)
    : input_(&input),
      backend_(&backend),
      folders_(std::move(folders)),
      adapted_count_(adapted_stages(input).size()),
      why_uniform_(why_uniform(input, mesh)),
      present_(input, mesh) {
  // A series of steps writes checkpoints as it goes, which no pass may.
  const auto has_steps = [](const CaseStage& stage) { return stage.input.has_steps; };
  if (adapted_count_ < input.stages.size() || std::ranges::any_of(input.stages, has_steps)) folders_.clear();
  announce();

  const Stopwatch clock;
  const double compiled = backend.compile_seconds();
  make_passes();
  if (pass_ && !pass_->has_files()) {
    guesses_ = CarriedSolutions(pass_->stages());
    pass_.reset();
  }
  seconds_of_other_passes_ = clock.seconds() - (backend.compile_seconds() - compiled);
  for (std::size_t stage = 0; pass_ && stage < adapted_count_; ++stage) {
    pass_->stages()[stage].handover() = {};
    const auto& seconds = pass_->stages()[stage].summary().seconds;
    seconds_of_other_passes_ -= seconds.setup + seconds.solve + seconds.output + seconds.estimate;
  }
}

void Adaptation::announce() const {
  const std::span<const CaseStage> stages = adapted_stages(*input_);
  if (!has_answers(stages)) {
    if (!std::ranges::all_of(stages, [](const CaseStage& stage) { return takes_guesses(stage.input); }))
      throw nothing_to_adapt_to(stages.back().input);
    log::line("accuracy", "there is no report, so it is that of the solution in the energy norm");
  }
  if (!why_uniform_.empty())
    log::line("accuracy", fmt::format("with {}, the mesh can only be refined uniformly", why_uniform_));
  const auto has_mode_reports = [](const CaseStage& stage) {
    return stage.input.accuracy.wanted && finds_modes(stage.input.analysis) && !stage.input.reports.empty();
  };
  if (std::ranges::any_of(stages, has_mode_reports))
    log::line("accuracy", "it is asked of the eigenvalues; the reports of the modes only get their estimates");
}

void Adaptation::make_passes() {
  if (const std::optional<Error> failure = solve_pass(/*may_be_last=*/present_.degrees_left() == 0))
    return give_up(*failure);
  Move move;
  BestPass best;
  const auto go_back = [&](BestPass::Start earlier) {
    drop_pass();
    present_ = std::move(earlier.discretization);
    progress_ = std::move(earlier.progress);
    end_with_earlier_pass(earlier.move);
  };
  for (int number = 1;; ++number) {
    Progress before = progress_;
    review(move);
    if (is_limited_by_meshing()) {
      needs_closer_mesh_ = true;
      log_pass(number);
      return drop_pass();
    }
    const bool is_near = largest_need(progress_.open_goals()) <= within_reach;
    if (number == most_passes) limit_ = {Limit::Kind::passes};
    std::optional<NextPass> next = number < most_passes ? next_pass(move) : std::nullopt;
    if (!next) progress_.settle_for_last_changes();
    log_pass(number);
    best.see(progress_, {present_, before, move});
    if (best.is_better_end(/*is_last=*/!next)) {
      limit_ = {Limit::Kind::noise};
      next.reset();
      return go_back(best.take());
    }
    progress_.record(pass_->stages());
    if (!next) return judge();

    drop_pass();
    Discretization last = std::exchange(present_, std::move(next->discretization));
    guesses_ = std::move(next->guesses);
    limit_ = limit_met_by(solve_pass(/*may_be_last=*/is_near || room_ < ample_room));
    if (limit_.kind != Limit::Kind::none)
      return go_back(best.is_better_end(/*is_last=*/true) ? best.take()
                                                          : BestPass::Start{std::move(last), std::move(before), move});
    move = next->move;
  }
}

std::optional<Error> Adaptation::solve_pass(bool may_be_last) {
  const std::span<const CaseStage> stages = std::span(present_.stages()).first(adapted_count_);
  std::optional<Error> failure;
  try {
    pass_ = std::make_unique<Trial>(std::vector(stages.begin(), stages.end()), mesh(),
                                    may_be_last ? folders_ : std::vector<const OutputFolder*>());
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
      StageRun& run = pass_->stages()[stage];
      run.purpose().guides_refinement = why_uniform_.empty();
      run.purpose().needs_whole |= !has_answers(stages);
      run.handover().keeps_modes = run.input().analysis == Analysis::modal;
      guesses_.hand_to(run, stage);
    }
    guesses_ = {};
    failure = pass_->solve(*backend_);
  } catch (const std::exception&) {
    failure = current_error();
    // One rank may run out of memory alone, and the others then wait for it in vain.
    const bool is_shared = failure->status() == ExitStatus::bad_input ||
                           (failure->status() == ExitStatus::out_of_resources && mesh().communicator.size() == 1);
    if (!is_shared || progress_.summaries().empty()) throw;
  }
  for (const std::string& fallback : backend_->fallbacks()) log::notice(fallback);  // the pass's own log may be dropped
  return failure;
}

void Adaptation::drop_pass() {
  if (pass_) pass_->discard_files();
  pass_.reset();
}

void Adaptation::review(const Move& move) {
  progress_.review(pass_->stages(), move);
  if (progress_.goals().empty()) throw nothing_to_adapt_to(present_.stages()[adapted_count_ - 1].input);
}

bool Adaptation::is_limited_by_meshing() const {
  const Meshing* meshing = input_->mesh().meshing.get();
  return meshing != nullptr && meshing->closeness < most_closeness &&
         std::ranges::any_of(progress_.goals(), [](const Goal& goal) {
           return !goal.answer.error->singularity && goal.miss(ErrorSource::facets) > most_share_of_facets;
         });
}

Limit Adaptation::limit_met_by(const std::optional<Error>& failure) const {
  if (!failure) return {room_within_max_dofs() < 1 ? Limit::Kind::max_dofs : Limit::Kind::none};
  if (failure->status() == ExitStatus::out_of_resources) return {Limit::Kind::memory};
  return {Limit::Kind::failure, failure->cause()};
}

/// That pass has had to make way for the next, so it is solved again.
void Adaptation::end_with_earlier_pass(const Move& move) {
  guesses_ = {};
  log::line("pass", limit_.kind == Limit::Kind::failure ? "the next one has no answer"
                    : limit_.kind == Limit::Kind::noise ? "an earlier one was better, and is solved again"
                                                        : "the next one does not fit");
  if (const std::optional<Error> failure = solve_pass(/*may_be_last=*/true)) return give_up(*failure);
  review(move);
  progress_.settle_for_last_changes();
  progress_.record(pass_->stages());
  judge();
}

/// The run will meet the same failure, and report it as any run does.
void Adaptation::give_up(const Error& failure) {
  drop_pass();
  progress_ = {};
  shortfalls_.assign(adapted_count_, failure);
}

double Adaptation::room_within_max_dofs() const {
  double room = std::numeric_limits<double>::infinity();
  for (const StageRun& run : pass_->stages())
    if (const std::optional<std::int64_t> most = run.input().accuracy.max_dofs)
      room = std::min(room, static_cast<double>(*most) / static_cast<double>(run.summary().dofs));
  return room;
}

std::optional<NextPass> Adaptation::next_pass(const Move& last_move) {
  std::deque<StageRun>& stages = pass_->stages();
  std::int64_t dofs = 0;
  for (const StageRun& run : stages) dofs = std::max(dofs, run.summary().dofs);
  const double in_memory = room_to_grow(*backend_, dofs), allowed = room_within_max_dofs();
  room_ = std::min(in_memory, allowed);
  const Planner planner(present_, stages, last_move, room_);
  if (progress_.needs_shorter_steps()) return planner.shorter_steps();

  std::vector<OpenGoal> open = progress_.open_goals();
  if (!open.empty() && largest_need(open) <= 1) {
    if (std::optional<NextPass> next = planner.confirming_pass()) return next;
    if (why_uniform_.empty()) {
      if (planner.fits_higher_degree()) confirm_aside();
      progress_.settle_for_last_changes();
      open = progress_.open_goals();
      for (OpenGoal& goal : open) goal.need = std::max(goal.goal->need_of_space(), 1.0);
    }
  }
  if (open.empty()) return std::nullopt;
  std::optional<NextPass> next = why_uniform_.empty() ? planner.local_pass(open) : planner.uniform_pass(open);
  if (next) return next;
  limit_ = {room_ > ample_room    ? Limit::Kind::precision
            : allowed < in_memory ? Limit::Kind::max_dofs
                                  : Limit::Kind::memory};
  return std::nullopt;
}

/// For a degree that the case names: a higher one only gives evidence.
void Adaptation::confirm_aside() {
  std::deque<StageRun>& stages = pass_->stages();
  for (std::size_t stage = 0; stage < stages.size(); ++stage)
    if (stages[stage].input().accuracy.wanted) confirm_by_finer_solves(stages, stage, *backend_);
  progress_.review_finer_solves();
}

void Adaptation::log_pass(int number) {
  const Goal& worst = *std::ranges::max_element(
      progress_.goals(), {}, [](const Goal& goal) { return goal.answer.error->singularity ? -1 : goal.miss(); });
  const Summary& summary = pass_->stages()[worst.stage].summary();
  const SolverTotals& solver = summary.solver;
  log::line("pass",
            fmt::format("{}: {} of degree {}, {}, {}; {}", number, counted(summary.mesh.cells, "cell"), summary.degree,
                        counted(summary.dofs, "DoF"),
                        solver.steps > 0 ? counted(solver.steps, "step") : counted(solver.iterations, "iteration"),
                        describe_goal(worst)));
}

void Adaptation::judge() {
  if (!progress_.is_confirmed())
    log::line("accuracy", "no higher degree could check the last pass, so its errors are less sure");
  for (std::size_t stage = 0; stage < adapted_count_; ++stage)
    shortfalls_.push_back(shortfall_of(pass_->stages()[stage], stage, progress_, limit_));
}

/// The run has solved what the last pass has, and so has the same errors.
void Adaptation::take_errors(StageRun& run, std::size_t index) const {
  if (progress_.summaries().empty()) return;
  Summary last = progress_.summaries()[index];
  const std::vector<ComparedAnswer> known = compare_answers(last, {}, run.input());
  const std::vector<ComparedAnswer> own = compare_answers(run.summary(), {}, run.input());
  for (std::size_t i = 0; i < std::min(own.size(), known.size()); ++i) *own[i].error = *known[i].error;
  run.summary().adaptation = std::move(last.adaptation);
}

bool Adaptation::accepts(std::size_t index, const Solution& saved) const {
  return index >= adapted_count_ || (!shortfalls_[index] && saved.space->degree == stages()[index].input.degree.value);
}

std::optional<Error> Adaptation::finish(std::deque<StageRun>& stages, std::size_t index) {
  StageRun& run = stages[index];
  run.summary().seconds.estimate += std::exchange(seconds_of_other_passes_, 0);
  if (has_solved_run()) {
    log::play(pass_->transcript(index));
  } else {
    guesses_.hand_to(run, index);
    if (std::optional<Error> failure = run.solve(*backend_, /*keeps_solution=*/index + 1 < stages.size()))
      return run.finish(std::move(failure));
    run.complete_estimates();
    take_errors(run, index);
  }
  if (std::optional<Error> failure = run.finish(std::nullopt)) return failure;
  judge_answers(run.summary(), run.input(), mesh());
  if (shortfalls_[index]) run.summary().status = RunStatus::inaccurate;
  return shortfalls_[index];
}

}  // namespace lobatto
