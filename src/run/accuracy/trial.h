#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "base/transcript.h"
#include "run/stage/stage_run.h"

namespace lobatto {

/// Solves the stages of a case for their answers alone, with no files and no log. Any number of trials may live beside
/// a run of the same case. All but the accessors is collective, and throws on every rank.
class Trial {
 public:
  /// The mesh must outlive this. The stages are the first ones of a case, and may have been changed.
  /// With a folder for each stage, the trial may turn out to be the run itself: it then stages its files, and holds its
  /// log back. Either discard_files() or release() must follow, and no stage may have steps.
  Trial(std::vector<CaseStage> stages, const Mesh& mesh, std::vector<const OutputFolder*> folders = {});
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial();

  /// Solves the stages in turn, with the quick estimates unless a stage asks for none. Returns why one of them has no
  /// answer, if one has none. Call it once.
  std::optional<Error> solve(Backend& backend);

  /// After solve(), only their summaries, solutions and errors may be read: their models no longer have the fields of
  /// earlier stages.
  std::deque<StageRun>& stages() { return stages_; }

  bool has_files() const { return !folders_.empty(); }
  void discard_files();

  /// Hands over the solved stages, to be finished. They get the case's given fields for good.
  std::deque<StageRun> release();
  /// What a stage would have logged, if the trial has files.
  const log::Transcript& transcript(std::size_t stage) const { return transcripts_[stage]; }

 private:
  /// Lends the case's given fields to this trial while it lives, since all copies of a case share them.
  class Loan;

  void bind(std::span<const CaseStage> stages, const Mesh& mesh, std::vector<ReportValue>& reports);

  std::vector<const OutputFolder*> folders_;
  std::vector<log::Transcript> transcripts_;
  GivenFields slots_;
  std::vector<decltype(GivenField::values)> values_;  ///< this trial's, while they are not in the slots
  std::deque<StageRun> stages_;
};

}  // namespace lobatto
