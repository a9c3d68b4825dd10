#include "run/adapt/track.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "estimate/sizes.h"
#include "run/accuracy/compared_answers.h"

namespace lobatto {
namespace {

/// On what the changes between passes say of the quick estimate, and of the error that is left.
constexpr double margin_on_changes = 1.5, margin_on_tails = 1.25;

double reducible_size(const ErrorEstimate& error) {
  return length_of_entries(error[ErrorSource::space]) + length_of_entries(error[ErrorSource::data]) +
         length_of_entries(error[ErrorSource::earlier_stages]);
}

double entry_or_zero(const std::vector<double>& part, std::size_t entry) {
  return entry < part.size() ? part[entry] : 0;
}

/// The error that is left after a pass, over the change that the pass has made: the rest of a geometric series. After a
/// pass that is finer everywhere, its ratio is the slowest that is to be feared. That is a crack's, whose errors fall
/// as the cells' size over the degree squared. A fast fall so far proves nothing, since it may hide a slow one.
double tail_over_change(const Track::Pass& pass, double ratio_of_estimates) {
  double ratio = ratio_of_estimates > 0 ? std::clamp(ratio_of_estimates, 0.35, 0.8) : 0.8;
  if (pass.is_finer_everywhere)
    ratio = pass.move.refines == Move::Cells::all ? 0.5 : std::pow((pass.degree - 1.0) / pass.degree, 2);
  return margin_on_tails * ratio / (1 - ratio);
}

}  // namespace

void Stall::observe(double error, double work) {
  // A finer mesh may come upon what the coarse one has missed altogether, such as a narrow source.
  const bool is_discovery = error > 10 * least_ && discoveries_ < 2;
  if (is_discovery) ++discoveries_;
  if (is_discovery || error < 0.7 * least_) {
    least_ = error;
    work_at_least_ = work;
    passes_since_ = 0;
  } else {
    ++passes_since_;
  }
  // Cheap passes deserve more patience: the mesh may not yet be fine enough for the error to begin to fall.
  const bool is_dear = work > 2e5 && work > 8 * work_at_least_;
  has_set_in_ = passes_since_ >= (is_dear ? 4 : 8);
}

void Track::learn(const Goal& goal, const Pass& pass) {
  const ErrorEstimate& error = *goal.answer.error;
  quick_ = error[ErrorSource::space];
  const double last_estimate = std::exchange(estimate_, error.exists() ? reducible_size(error) : 0);
  if (pass.move.shortens_steps) {
    steps_.assign(pass.changes.begin(), pass.changes.end());
  } else {
    learn_of_space(pass, last_estimate);
    discount_data(pass, error[ErrorSource::data]);
  }
  data_ = error[ErrorSource::data];
  set_errors(goal);
}

void Track::learn_of_space(const Pass& pass, double last_estimate) {
  const double last_change = std::exchange(change_, length_of_entries(pass.changes));
  is_confirmed_ = pass.is_finer_everywhere && !pass.changes.empty();
  has_settled_ = false;
  was_foreseen_ = change_ <= 2 * std::max(factor(), 1.0) * last_estimate;
  const bool has_estimates = std::isnormal(estimate_) && std::isnormal(last_estimate);
  const bool only_raises = pass.move.raises_degree && pass.move.refines == Move::Cells::kept;
  const bool are_alike = std::exchange(has_only_raised_, only_raises) && only_raises;
  ratio_ = has_estimates ? estimate_ / last_estimate : 0;
  if (has_estimates && ratio_ < 0.7 && !pass.changes.empty())
    factors_ = {factors_[1], std::clamp(margin_on_changes * change_ / (last_estimate - estimate_), 0.25, 100.0)};
  if ((are_alike || !has_estimates) && last_change > 0) ratio_ = std::max(ratio_, change_ / last_change);

  tail_.assign(pass.changes.begin(), pass.changes.end());
  for (double& entry : tail_) entry *= tail_over_change(pass, ratio_);
}

/// What two quadratures miss of a formula differs by chance. So that much of a change begins no series.
void Track::discount_data(const Pass& pass, const std::vector<double>& data) {
  const double over_change = tail_over_change(pass, ratio_);
  for (std::size_t i = 0; i < tail_.size(); ++i) {
    const double by_chance = entry_or_zero(data_, i) + entry_or_zero(data, i);
    tail_[i] = std::min(tail_[i], std::max(pass.changes[i], over_change * (pass.changes[i] - by_chance)));
  }
}

void Track::learn_from_finer_solves(const Goal& goal) {
  ErrorEstimate& error = *goal.answer.error;
  tail_ = error[ErrorSource::space];
  for (double& entry : tail_) entry *= margin_on_tails;
  replace_space_error(error, tail_);
  if (const double measured = reducible_size(error) / estimate_; std::isnormal(measured))
    factors_.fill(std::clamp(measured, 0.25, 100.0));
  is_confirmed_ = true;
  was_foreseen_ = false;
}

void Track::settle_for_last_change(const Goal& goal) {
  if (is_confirmed_ || tail_.empty()) return;
  is_confirmed_ = has_settled_ = true;
  set_errors(goal);
}

void Track::set_errors(const Goal& goal) const {
  ErrorEstimate& error = *goal.answer.error;
  if (error.singularity) return;
  const std::size_t entries = goal.answer.values.size();
  if (!steps_.empty()) {
    std::vector<double>& part = error[ErrorSource::steps];
    part.resize(entries);
    for (std::size_t i = 0; i < entries; ++i) part[i] = std::max(entry_or_zero(steps_, i), part[i] / 8);
  }
  if (quick_.empty() && !is_confirmed_) return;
  // What has not been checked everywhere gets a wider bar.
  const double on_quick = has_settled_ ? 2 * std::max(factor(), 1.0) : factor();
  std::vector<double> part(entries);
  for (std::size_t i = 0; i < entries; ++i) {
    const double explained =
        entry_or_zero(error[ErrorSource::data], i) + entry_or_zero(error[ErrorSource::earlier_stages], i);
    part[i] = std::max(on_quick * entry_or_zero(quick_, i), is_confirmed_ ? entry_or_zero(tail_, i) - explained : 0);
  }
  replace_space_error(error, std::move(part));
}

void Track::watch_progress(const Goal& goal, const Move& move, double work) {
  const ErrorEstimate& error = *goal.answer.error;
  if (!error.exists() || goal.need_of_space() <= 1) {
    space_stall_ = {};
  } else if (!move.shortens_steps) {
    // The bar itself rises and falls with the kind of pass.
    space_stall_.observe(likely_need(goal) > 1 && estimate_ > 0 ? estimate_ : reducible_size(error), work);
  }
  if (move.shortens_steps) steps_stall_.observe(length_of_entries(steps_), work);
}

double Track::likely_need(const Goal& goal) const {
  const double need = goal.need_of_space(), bar = reducible_size(*goal.answer.error);
  const double likely = 3 * std::max(factor(), 1.0) * estimate_;
  return was_foreseen_ && estimate_ > 0 && likely < bar ? need * likely / bar : need;
}

}  // namespace lobatto
