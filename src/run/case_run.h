#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/stopwatch.h"
#include "io/staged_summary.h"
#include "results/restart/stage_identity.h"
#include "run/run_folders.h"
#include "run/stage/stage_run.h"
#include "run/workspace.h"

namespace lobatto {

class Adaptation;

/// How a run has ended, if it got as far as a summary.
struct RunOutcome {
  /// The last stage's, but with the status, times and fallbacks of the whole run, and the reports of all its stages.
  Summary summary;
  std::string summary_text;      ///< summary.json
  std::optional<Error> failure;  ///< why it has not converged, and what to try
};

/// Solves the stages of one case in turn, into one output folder. All but the accessors is collective, and throws on
/// every rank.
class CaseRun {
 public:
  /// Claims the folder, which needs no mesh yet. The case must outlive this.
  CaseRun(const StagedCase& input, const std::filesystem::path& output, const Communicator& communicator,
          RunFlags flags);
  CaseRun(const CaseRun&) = delete;
  CaseRun& operator=(const CaseRun&) = delete;
  ~CaseRun();

  /// Binds all stages to the workspace's mesh, or to the refinement of it that `accuracy` asks for, and then solves
  /// them until one fails or a signal stops the run. Call it once. The workspace must outlive this object, and `clock`
  /// has been running since the run began.
  RunOutcome solve(Workspace& workspace, Stopwatch clock);

  /// With their models and final solutions.
  const std::deque<StageRun>& stages() const { return stages_; }

 private:
  void adapt(Workspace& workspace);
  void bind_stages(Workspace& workspace);
  /// Takes the stages of the last pass, which are solved already.
  void adopt_stages(Workspace& workspace);
  /// A stage that has missed its accuracy does not keep the later ones from being solved. Its failure then ends the
  /// run.
  std::optional<Error> deferring_shortfall(std::size_t index, std::optional<Error> failure);
  void check_checkpoint(std::size_t index, const Mesh& mesh);
  /// Gives a stage what it may use of those before it, which have all been solved or restored.
  void hand_over_to(std::size_t index);
  bool restore(std::size_t index, Workspace& workspace);
  std::optional<Error> solve_stage(std::size_t index, Workspace& workspace, Stopwatch& clock);
  /// Saves those that are not saved yet. False if one of them cannot be.
  bool save_finished_stages();
  void discard_needless_checkpoints(std::size_t index, bool has_converged);
  std::optional<Error> stop_if_asked(std::size_t index);
  RunOutcome outcome_after(std::size_t index, const std::optional<Error>& failure) const;

  const StagedCase* input_;
  Communicator communicator_;
  RunFlags flags_;
  RunFolders folders_;
  std::optional<Mesh> closer_mesh_;         ///< if `accuracy` has had the geometry meshed again
  std::unique_ptr<Adaptation> adaptation_;  ///< null without `accuracy`
  std::optional<Error> shortfall_;
  std::deque<StageRun> stages_;
  std::vector<StageInputs> inputs_;
  std::vector<StageSummary> summaries_;  ///< of the stages that have ended
  std::size_t saved_count_ = 0;
};

}  // namespace lobatto
