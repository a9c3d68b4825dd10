#include "run/adapt/best_pass.h"

#include <algorithm>
#include <cmath>

namespace lobatto {
namespace {

/// Noise cannot spoil a pass whose relative errors are larger than this. An error that grows after one is real.
constexpr double within_reach_of_noise = 1e-4;

bool is_worth_going_back_to(const Progress& progress) {
  return std::ranges::all_of(progress.goals(), [&](const Goal& goal) {
    return goal.answer.error->singularity ||
           (progress.track_of(goal).has_full_evidence() && relative_error(goal.answer) <= within_reach_of_noise);
  });
}

}  // namespace

bool BestPass::agrees_with(const std::vector<Goal>& goals) const {
  if (goals.size() != results_.size()) return false;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    const Answer& answer = goals[i].answer;
    if (answer.error->singularity) continue;
    const Result& best = results_[i];
    const std::vector<double> errors = answer.error->total();
    if (errors.size() != best.errors.size()) return false;
    for (std::size_t entry = 0; entry < errors.size(); ++entry)
      if (std::abs(answer.values[entry] - best.values[entry]) > 3 * (errors[entry] + best.errors[entry])) return false;
  }
  return true;
}

void BestPass::see(const Progress& progress, Start start) {
  const std::vector<Goal>& goals = progress.goals();
  last_miss_ = 0;
  for (const Goal& goal : goals) last_miss_ = std::max(last_miss_, goal.miss());
  if (start_ && !agrees_with(goals)) start_.reset();
  if (is_worth_going_back_to(progress) && (!start_ || last_miss_ < least_miss_)) {
    start_ = std::move(start);
    least_miss_ = last_miss_;
    results_.clear();
    for (const Goal& goal : goals)
      results_.push_back({{goal.answer.values.begin(), goal.answer.values.end()}, goal.answer.error->total()});
  }
  setbacks_ = start_ && last_miss_ > std::max(10 * least_miss_, 1.0) ? setbacks_ + 1 : 0;
}

bool BestPass::is_better_end(bool is_last) const {
  return start_ && (setbacks_ >= 2 || (is_last && last_miss_ > std::max(3 * least_miss_, 1.0)));
}

}  // namespace lobatto
