// What the sequence of passes tells of one goal. Nothing here is collective, and every rank comes to the same.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <vector>

#include "run/adapt/goals.h"

namespace lobatto {

/// How a pass differs from the one before it.
struct Move {
  enum class Cells { kept, marked, all };

  bool shortens_steps = false;  ///< nothing else then changes
  bool raises_degree = false;
  Cells refines = Cells::kept;
};

/// Tells when an error has stopped falling.
class Stall {
 public:
  /// `work` is that of the pass, in unknowns times steps.
  void observe(double error, double work);
  bool has_set_in() const { return has_set_in_; }

 private:
  double least_ = std::numeric_limits<double>::infinity();
  double work_at_least_ = 0;
  int passes_since_ = 0;
  int discoveries_ = 0;
  bool has_set_in_ = false;
};

/// Local refinement follows the quick estimate, and so cannot show what that overlooks. A pass that makes the whole
/// space finer does. So a goal counts as met only once such a pass has moved it by little enough.
class Track {
 public:
  struct Pass {
    Move move;
    bool is_finer_everywhere = false;  ///< in this goal's stage and those before it
    int degree = 0;
    std::span<const double> changes{};  ///< of the goal's entries since the last pass; empty if it had none
  };

  /// Replaces the goal's quick estimate by the best that is known.
  void learn(const Goal& goal, const Pass& pass);
  /// The same, once finer solves have replaced the estimate of the present pass.
  void learn_from_finer_solves(const Goal& goal);
  /// Where no pass can be finer everywhere, the last two must do as they are.
  void settle_for_last_change(const Goal& goal);
  /// After all of those.
  void watch_progress(const Goal& goal, const Move& move, double work);

  bool is_confirmed() const { return is_confirmed_; }
  /// The same, without settle_for_last_change().
  bool has_full_evidence() const { return is_confirmed_ && !has_settled_; }
  bool has_measured_steps() const { return !steps_.empty(); }
  bool has_stalled() const { return space_stall_.has_set_in(); }
  bool have_steps_stalled() const { return steps_stall_.has_set_in(); }
  /// The error of this pass over that of the last, by the quick estimates or by the changes; 0 if it is unknown.
  double ratio() const { return ratio_; }

  /// Goal::need_of_space(), less what is there only because the last pass was far coarser than this one.
  double likely_need(const Goal& goal) const;

 private:
  void learn_of_space(const Pass& pass, double last_estimate);
  void discount_data(const Pass& pass, const std::vector<double>& data);
  double factor() const { return std::max(factors_[0], factors_[1]); }
  void set_errors(const Goal& goal) const;

  std::vector<double> quick_;  ///< the part `space` of this pass's quick estimate
  double estimate_ = 0;        ///< the size of that, with the parts of data and of earlier stages
  std::vector<double> data_;   ///< the part `data` of the last pass that has been learnt from
  double change_ = 0;          ///< the size of the last change that the space has made
  double ratio_ = 0;
  std::array<double, 2> factors_{1, 1};  ///< the last two measurements of the true error over the estimate
  std::vector<double> tail_;             ///< the error that the last change implies
  std::vector<double> steps_;            ///< the change that the last halving of the steps has made
  bool is_confirmed_ = false;
  bool has_settled_ = false;
  bool was_foreseen_ = false;     ///< the last change has been no larger than the estimate before it
  bool has_only_raised_ = false;  ///< the degree, in the last pass
  Stall space_stall_, steps_stall_;
};

}  // namespace lobatto
