#include "run/adapt/goals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "model/case/spectral.h"

namespace lobatto {
namespace {

double room_for_errors(const Goal& goal) {
  const double lasting = goal.lasting_miss();
  return lasting < 0.9 ? 1 - lasting : lasting / 2;
}

Goal energy_norm_of(const StageRun& run, std::size_t stage) {
  static constexpr std::array<double, 1> whole{1};
  const auto error = std::make_shared<ErrorEstimate>(run.whole_error());
  for (const ErrorSource source : {ErrorSource::space, ErrorSource::data})
    for (double& part : (*error)[source]) part = std::sqrt(part);
  error->singularity.reset();
  return {stage, {.name = "the solution", .values = whole, .error = error.get()}, *run.input().accuracy.wanted, error};
}

/// An amplitude may vanish at some frequency. It is then judged against the largest.
std::vector<Answer> amplitudes_of(StageRun& run) {
  std::vector<Answer> answers = listed_answers_of(run.summary(), run.input());
  const std::size_t reports = run.input().reports.size();
  std::vector<double> largest(reports);
  for (std::size_t i = 0; i < answers.size(); ++i)
    for (const double value : answers[i].values) largest[i % reports] = std::max(largest[i % reports], std::abs(value));
  for (std::size_t i = 0; i < answers.size(); ++i) {
    answers[i].error->scale = std::max(answers[i].error->scale, largest[i % reports]);
    answers[i].name += fmt::format(" at the frequency {:.6g}", run.summary().frequencies[i / reports]);
  }
  return answers;
}

}  // namespace

double Goal::need_of_space() const {
  const double room = room_for_errors(*this);
  return (miss(ErrorSource::space) + miss(ErrorSource::data) + miss(ErrorSource::earlier_stages)) /
         (room - std::min(miss(ErrorSource::steps), room / 2));
}

double Goal::need_of_steps() const { return miss(ErrorSource::steps) / (room_for_errors(*this) / 2); }

bool has_answers(std::span<const CaseStage> stages) {
  return std::ranges::any_of(stages, [](const CaseStage& stage) {
    return stage.input.accuracy.wanted && (!stage.input.reports.empty() || finds_modes(stage.input.analysis));
  });
}

std::vector<Goal> goals_of(std::deque<StageRun>& stages) {
  std::vector<Goal> goals;
  for (std::size_t stage = 0; stage < stages.size(); ++stage) {
    StageRun& run = stages[stage];
    if (!run.input().accuracy.wanted) continue;
    for (Answer& answer : run.summary().is_per_frequency ? amplitudes_of(run) : answers_of(run.summary(), run.input()))
      goals.push_back({stage, std::move(answer), *run.input().accuracy.wanted});
  }
  if (!goals.empty()) return goals;
  for (std::size_t stage = 0; stage < stages.size(); ++stage)
    if (stages[stage].input().accuracy.wanted && stages[stage].whole_error().exists())
      goals.push_back(energy_norm_of(stages[stage], stage));
  return goals;
}

}  // namespace lobatto
