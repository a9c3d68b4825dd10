#include "run/adapt/progress.h"

#include <algorithm>
#include <cmath>

#include "estimate/sizes.h"
#include "run/accuracy/compared_answers.h"
#include "run/accuracy/finer_solves.h"
#include "run/stage/summary.h"

namespace lobatto {
namespace {

bool has_finite_value(const Goal& goal) {
  return std::ranges::all_of(goal.answer.values, [](double value) { return std::isfinite(value); });
}

/// A singular answer does not drive refinement, and neither does a formula that has no value.
bool can_be_met(const Goal& goal) { return !goal.answer.error->singularity && has_finite_value(goal); }

void drop_cell_shares(Summary& summary) {
  for (const ComparedAnswer& answer : compare_answers(summary, {}, Case())) answer.error->cells = nullptr;
}

/// That of a peak; 0 for any other report.
double distance_from(const Singularity& singularity, const ReportValue& report) {
  double distance = 0;
  for (std::size_t i = 0; i < report.at.size(); ++i) distance = std::hypot(distance, report.at[i] - singularity.at[i]);
  return distance;
}

/// A report stays singular unless it has fallen, or has moved away. So do those that are derived from it.
void keep_singularities(Summary& summary, const Summary& last, const Case& input) {
  bool has_kept = false;
  for (std::size_t i = 0; i < std::min(summary.reports.size(), last.reports.size()); ++i) {
    ReportValue& now = summary.reports[i];
    const ReportValue& before = last.reports[i];
    const std::optional<Singularity>& found = before.error.singularity;
    if (!found || now.error.singularity || found->at.size() < now.at.size()) continue;
    const auto entry = std::ranges::find(input.reports, now.name, &ReportEntry::name);
    const bool stays =
        entry != input.reports.end() && entry->kind == ReportKind::value
            ? has_kept
            : length_of_entries(now.values) >= 0.99 * length_of_entries(before.values) &&
                  distance_from(*found, now) <= distance_from(*found, before) + 1e-9 * length_of_entries(found->at);
    if (stays) now.error.singularity = found;
    has_kept = has_kept || stays;
  }
}

}  // namespace

void Progress::review(std::deque<StageRun>& stages, const Move& move) {
  goals_ = goals_of(stages);
  bool are_degrees_higher = move.raises_degree;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    const int degree = stages[stage].input().degree.value;
    are_degrees_higher = are_degrees_higher && degree > summaries_[stage].degree;
    if (!first_with_steps_ && has_error_of_steps(stages[stage].input())) first_with_steps_ = stage;
    review_stage(stages, stage, {move, are_degrees_higher || move.refines == Move::Cells::all, degree});
  }
}

void Progress::review_stage(std::deque<StageRun>& stages, std::size_t stage, Track::Pass pass) {
  Summary& summary = stages[stage].summary();
  if (!summaries_.empty()) keep_singularities(summary, summaries_[stage], stages[stage].input());
  std::map<const ErrorEstimate*, std::vector<double>> changes;
  if (!summaries_.empty())
    for (ComparedAnswer& answer :
         compare_answers(summary, std::span(summaries_).subspan(stage, 1), stages[stage].input()))
      changes[answer.error] = std::move(answer.changes.front());
  const double work = static_cast<double>(summary.dofs) * std::max(summary.solver.steps, 1);
  for (const Goal& goal : goals_) {
    if (goal.stage != stage) continue;
    Track& track = tracks_[key_of(goal)];
    pass.changes = changes[goal.answer.error];
    track.learn(goal, pass);
    track.watch_progress(goal, pass.move, work);
  }
}

void Progress::review_finer_solves() {
  for (const Goal& goal : goals_)
    if (goal.answer.error->is_from_finer_solve) tracks_.at(key_of(goal)).learn_from_finer_solves(goal);
}

void Progress::settle_for_last_changes() {
  for (const Goal& goal : goals_) tracks_.at(key_of(goal)).settle_for_last_change(goal);
}

void Progress::record(std::deque<StageRun>& stages) {
  summaries_.resize(stages.size());
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    Summary& summary = stages[stage].summary();
    summary.adaptation = std::move(summaries_[stage].adaptation);
    summary.adaptation.push_back(pass_of(summary));
    summaries_[stage] = summary;
    drop_cell_shares(summaries_[stage]);
  }
}

std::vector<OpenGoal> Progress::open_goals() const {
  std::vector<OpenGoal> open;
  for (const Goal& goal : goals_) {
    const Track& track = track_of(goal);
    const bool can_be_confirmed = goal.own_error == nullptr;  // a norm of the error has no value to compare
    const bool is_met = (track.is_confirmed() || !can_be_confirmed) && goal.need_of_space() <= 1;
    if (is_met || track.has_stalled() || !can_be_met(goal)) continue;
    open.push_back({&goal, goal.answer.error->exists() ? track.likely_need(goal) : 0, track.ratio()});
  }
  return open;
}

bool Progress::needs_shorter_steps() const {
  return first_with_steps_ && std::ranges::any_of(goals_, [&](const Goal& goal) {
           const Track& track = track_of(goal);
           if (goal.stage < *first_with_steps_ || goal.own_error || !can_be_met(goal)) return false;
           return !track.has_measured_steps() || (goal.need_of_steps() > 1 && !track.have_steps_stalled());
         });
}

bool Progress::is_confirmed() const {
  return std::ranges::all_of(goals_, [&](const Goal& goal) {
    return goal.own_error || !can_be_met(goal) || goal.miss() > 1 || track_of(goal).has_full_evidence();
  });
}

std::vector<AdaptationPass> Progress::whole_passes() const {
  if (summaries_.empty()) return {};
  std::vector<AdaptationPass> passes = summaries_.back().adaptation;
  for (std::size_t stage = summaries_.size() - 1; stage-- > 0;)
    for (std::size_t i = 0; i < passes.size(); ++i) {
      const std::vector<ReportValue>& earlier = summaries_[stage].adaptation[i].reports;
      passes[i].reports.insert(passes[i].reports.begin(), earlier.begin(), earlier.end());
    }
  return passes;
}

}  // namespace lobatto
