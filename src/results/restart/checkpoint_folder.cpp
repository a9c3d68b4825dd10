#include "results/restart/checkpoint_folder.h"

#include <nlohmann/json.hpp>

#include "base/file_contents.h"
#include "io/folder/file_moves.h"
#include "io/folder/layout.h"
#include "io/folder/stage_folders.h"
#include "io/sweep/progress_file.h"
#include "results/restart/kept_files.h"
#include "results/restart/saved_totals.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// Whether the results in `folder` are those of a run that converged with these totals.
bool has_ended_with(const fs::path& folder, const Summary& totals) {
  try {
    const auto summary = nlohmann::json::parse(contents_of(folder / layout::summary));
    const nlohmann::json& solver = summary.at("solver");
    return summary.at("status") == "converged" && solver.at("steps") == totals.solver.steps &&
           solver.at("iterations") == totals.solver.iterations &&
           solver.at("relative_residual") == totals.solver.relative_residual;
  } catch (const nlohmann::json::exception&) {
    return false;
  }
}

bool was_interrupted(const fs::path& folder) {
  const auto summary = nlohmann::json::parse(contents_of(folder / layout::summary), nullptr, false);
  return summary.contains("status") && summary["status"] == "interrupted";
}

void remove_checkpoint_files(const fs::path& output, const std::vector<fs::path>& files) {
  for (const fs::path& file : files) fs::remove(file);
  const fs::path folder = output / layout::checkpoint;
  if (!files.empty() && is_plain_folder(folder) && fs::is_empty(folder)) fs::remove(folder);
}

}  // namespace

fs::path checkpoint_state_file(const fs::path& output) { return output / layout::checkpoint / "state.bin"; }

fs::path checkpoint_log_file(const fs::path& output) { return output / layout::checkpoint / "state.bin.series"; }

fs::path saved_stage_file(const fs::path& folder) { return folder / layout::checkpoint / "solution.bin"; }

std::vector<fs::path> checkpoint_files(const fs::path& output) {
  const fs::path state = checkpoint_state_file(output);
  std::vector<fs::path> files;
  if (std::error_code absent; !fs::is_directory(state.parent_path(), absent)) return files;
  if (is_checkpoint_file(state)) files.push_back(state);
  if (is_present(checkpoint_log_file(output))) files.push_back(checkpoint_log_file(output));
  if (is_present(sweep_progress_file(output))) files.push_back(sweep_progress_file(output));
  for (fs::path& file : drafts_of_checkpoint_file(state)) files.push_back(std::move(file));
  for (fs::path& file : KeptFiles({}, state.parent_path()).others()) files.push_back(std::move(file));
  return files;
}

bool has_unfinished_checkpoint(const fs::path& output) {
  if (!is_checkpoint_file(checkpoint_state_file(output))) return false;
  try {
    const CheckpointFile file(checkpoint_state_file(output), Communicator::self());
    Summary totals;
    take_totals(file, totals);
    // A later run that diverged before its first checkpoint has moved the finished run's results aside, so look there
    // too.
    return !may_be_last_step(file) ||
           !(has_ended_with(output, totals) || has_ended_with(output / layout::earlier_results, totals));
  } catch (const Error&) {
    return true;
  }
}

void discard_checkpoint(const fs::path& output) { remove_checkpoint_files(output, checkpoint_files(output)); }

void discard_saved_stage(const fs::path& folder) {
  const fs::path file = saved_stage_file(folder);
  if (std::error_code absent; !fs::is_directory(file.parent_path(), absent)) return;
  std::vector<fs::path> files = drafts_of_checkpoint_file(file);
  if (is_checkpoint_file(file)) files.push_back(file);
  remove_checkpoint_files(folder, files);
}

std::vector<fs::path> unfinished_run_files(const fs::path& output) {
  if (has_unfinished_sweep(output)) return {sweep_progress_file(output)};
  std::vector<fs::path> states, saved_stages;
  if (has_unfinished_checkpoint(output)) states.push_back(checkpoint_state_file(output));
  for (const std::string& name : stage_folders_in(output)) {
    if (has_unfinished_checkpoint(output / name)) states.push_back(checkpoint_state_file(output / name));
    if (is_checkpoint_file(saved_stage_file(output / name))) saved_stages.push_back(saved_stage_file(output / name));
  }
  return states.empty() && !saved_stages.empty() && was_interrupted(output) ? saved_stages : states;
}

}  // namespace lobatto
