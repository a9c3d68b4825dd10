// The checkpoint of an output folder, as seen by those who do not go on from it. None of this is collective.
#pragma once

#include <filesystem>
#include <vector>

namespace lobatto {

std::filesystem::path checkpoint_state_file(const std::filesystem::path& output);
std::filesystem::path checkpoint_log_file(const std::filesystem::path& output);

/// All its files, the state first. Other files in its folder are the user's.
std::vector<std::filesystem::path> checkpoint_files(const std::filesystem::path& output);

/// Whether there is a checkpoint whose run has not published its last step. One that is damaged counts as such.
bool has_unfinished_checkpoint(const std::filesystem::path& output);

/// Removes the checkpoint, if there is one.
void discard_checkpoint(const std::filesystem::path& output);

}  // namespace lobatto
