#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "estimate/answer.h"
#include "run/stage/stage_run.h"

namespace lobatto {

/// An answer of a solved pass, with the accuracy that is asked of it.
struct Goal {
  std::size_t stage = 0;
  Answer answer;
  double wanted = 0;
  std::shared_ptr<ErrorEstimate> own_error = nullptr;  ///< what the answer points at, if no summary has it

  /// The error from one source, and the whole error, over what is wanted.
  double miss(ErrorSource source) const { return relative_error(answer, (*answer.error)[source]) / wanted; }
  double miss() const { return relative_error(answer) / wanted; }

  /// The part of the miss that neither a finer space nor shorter steps can remove.
  double lasting_miss() const { return miss(ErrorSource::facets) + miss(ErrorSource::solver); }

  /// The factors by which the errors of the space, with those of data and of earlier stages, and that of the steps must
  /// still fall. If the lasting part leaves them no room, they need only become small beside it.
  double need_of_space() const;
  double need_of_steps() const;
};

/// Whether any of the stages that ask for an accuracy has a report or an eigenvalue.
bool has_answers(std::span<const CaseStage> stages);

/// In the same order in every pass. Without any answers, they are the solutions in the energy norm.
std::vector<Goal> goals_of(std::deque<StageRun>& stages);

}  // namespace lobatto
