// Inspects or removes the checkpoint of an output folder, without restoring it. Nothing here is collective.
#pragma once

#include <filesystem>
#include <vector>

namespace lobatto {

std::filesystem::path checkpoint_state_file(const std::filesystem::path& output);
std::filesystem::path checkpoint_log_file(const std::filesystem::path& output);
/// The final solution of a finished stage, in that stage's folder. It is no part of the checkpoint of its steps.
std::filesystem::path saved_stage_file(const std::filesystem::path& folder);

/// All files of the checkpoint, the state first. Any other file in its folder is the user's.
std::vector<std::filesystem::path> checkpoint_files(const std::filesystem::path& output);

/// Whether there is a checkpoint whose run has not published its last step. A damaged checkpoint counts as unfinished.
bool has_unfinished_checkpoint(const std::filesystem::path& output);

/// Removes the checkpoint, if there is one.
void discard_checkpoint(const std::filesystem::path& output);
void discard_saved_stage(const std::filesystem::path& folder);

/// The files that an unfinished run has left to go on from, in the folder or in those of its stages: the state of each
/// unfinished checkpoint, or else the saved stages of a run that was stopped between two. Of a sweep, it is the
/// record of its progress.
std::vector<std::filesystem::path> unfinished_run_files(const std::filesystem::path& output);

}  // namespace lobatto
