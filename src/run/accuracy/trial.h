#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "run/stage/stage_run.h"

namespace lobatto {

/// Solves the stages of a case for their answers alone, with no files and no log. Any number of trials may live beside
/// a run of the same case. All but the accessors is collective, and throws on every rank.
class Trial {
 public:
  /// The mesh must outlive this. The stages are the first ones of a case, and may have been changed.
  Trial(std::vector<CaseStage> stages, const Mesh& mesh);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

  /// Solves the stages in turn, with the quick estimates unless a stage asks for none. Returns why one of them has no
  /// answer, if one has none. Call it once.
  std::optional<Error> solve(Backend& backend);

  /// After solve(), only their summaries, solutions and errors may be read: their models no longer have the fields of
  /// earlier stages.
  std::deque<StageRun>& stages() { return stages_; }

 private:
  /// Lends the case's given fields to this trial while it lives, since all copies of a case share them.
  class Loan;

  GivenFields slots_;
  std::vector<decltype(GivenField::values)> values_;  ///< this trial's, while they are not in the slots
  std::deque<StageRun> stages_;
};

}  // namespace lobatto
