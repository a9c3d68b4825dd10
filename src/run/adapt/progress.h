#pragma once

#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "run/adapt/track.h"

namespace lobatto {

/// A goal that the space must still be made finer for.
struct OpenGoal {
  const Goal* goal = nullptr;
  double need = 0;   ///< as Track::likely_need(); at most 1 if it only waits to be confirmed
  double ratio = 0;  ///< as Track::ratio()
};

/// The answers of all passes so far, and how near they are to the accuracy. Nothing here is collective.
class Progress {
 public:
  /// Gives the answers of a pass that has just been solved the errors that the passes show. The stages must live for as
  /// long as their goals are used.
  void review(std::deque<StageRun>& stages, const Move& move);
  /// For the goals whose errors finer solves have since replaced.
  void review_finer_solves();
  /// As Track::settle_for_last_change().
  void settle_for_last_changes();
  /// Ends a pass, while its stages still live: keeps its answers.
  void record(std::deque<StageRun>& stages);

  const std::vector<Goal>& goals() const { return goals_; }
  const Track& track_of(const Goal& goal) const { return tracks_.at(key_of(goal)); }
  std::vector<OpenGoal> open_goals() const;
  bool needs_shorter_steps() const;
  /// False if a goal that seems to be met rests on local refinement alone.
  bool is_confirmed() const;

  /// Of the last pass that has been recorded; none before the first.
  const std::vector<Summary>& summaries() const { return summaries_; }
  /// Each pass with the reports of all stages.
  std::vector<AdaptationPass> whole_passes() const;

 private:
  using Key = std::pair<std::size_t, std::string>;
  static Key key_of(const Goal& goal) { return {goal.stage, goal.answer.name}; }

  void review_stage(std::deque<StageRun>& stages, std::size_t stage, Track::Pass pass);

  std::vector<Goal> goals_;
  std::map<Key, Track> tracks_;
  std::vector<Summary> summaries_;
  std::optional<std::size_t> first_with_steps_;  ///< of the stages, whose length matters
};

}  // namespace lobatto
