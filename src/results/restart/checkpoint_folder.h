// Inspects or removes the checkpoint of an output folder, without restoring it. Nothing here is collective.
#pragma once

#include <filesystem>
#include <vector>

namespace lobatto {

std::filesystem::path checkpoint_state_file(const std::filesystem::path& output);
std::filesystem::path checkpoint_log_file(const std::filesystem::path& output);

/// All files of the checkpoint, the state first. Any other file in its folder is the user's.
std::vector<std::filesystem::path> checkpoint_files(const std::filesystem::path& output);

/// Whether there is a checkpoint whose run has not published its last step. A damaged checkpoint counts as unfinished.
bool has_unfinished_checkpoint(const std::filesystem::path& output);

/// Removes the checkpoint, if there is one.
void discard_checkpoint(const std::filesystem::path& output);

}  // namespace lobatto
