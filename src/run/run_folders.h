#pragma once

#include <deque>
#include <filesystem>
#include <string>

#include "io/folder/output_folder.h"
#include "model/case/staged_case.h"

namespace lobatto {

/// The flags of `lobatto run`. Without either, a folder with an unfinished run's checkpoint is refused.
struct RunFlags {
  bool restart = false;
  bool overwrite = false;
};

/// The output folder of a run, and within it one for each stage. Each stage's results are published as soon as it ends,
/// and the earlier run's are set aside at the first, so that the folder never shows results of two runs. All but the
/// accessors is collective, and throws on every rank.
class RunFolders {
 public:
  /// Claims the folders, and refuses a run that would destroy an input or an unfinished run. The case must outlive
  /// this.
  RunFolders(const StagedCase& input, const std::filesystem::path& output, const Communicator& communicator,
             RunFlags flags);

  const std::filesystem::path& path() const { return whole_.path(); }
  const OutputFolder& of_stage(std::size_t stage) const { return stages_.empty() ? whole_ : stages_[stage]; }

  /// Discards the checkpoints that the run will not go on from, which must never be found beside its own. Call it
  /// before the run stores anything; only the first call acts.
  void take_over();

  /// Publishes the staged results of a stage with its summary. In a case with stages, publish_whole must follow.
  void publish_stage(std::size_t stage, const std::string& summary, bool has_converged);

  enum class Ending { not_yet, converged, failed };

  /// Publishes the summary of the stages so far.
  void publish_whole(const std::string& summary, Ending ending);

 private:
  layout::Names stage_names() const;
  /// Sets aside, or removes, the results of the stages that an earlier run had and this case has not.
  void clear_other_stages(OutputFolder::Earlier earlier) const;
  void set_earlier_run_aside(std::size_t first_stage);
  /// Stages the mesh that Gmsh has made, if any, as mesh.msh; or as mesh2.msh and so on, if the user has such a file.
  void stage_mesh() const;

  const StagedCase* input_;
  Communicator communicator_;
  RunFlags flags_;
  OutputFolder whole_;
  std::deque<OutputFolder> stages_;  ///< none in a case without `stages`
  bool has_taken_over_ = false;
  bool has_published_ = false;
};

}  // namespace lobatto
