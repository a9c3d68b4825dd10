// The folders that runs have made for their stages within an output folder. Nothing here is collective, and the caller
// holds the output folder's claim if it changes anything.
#pragma once

#include <filesystem>

#include "io/folder/layout.h"
#include "io/folder/output_folder.h"

namespace lobatto {

/// The names in the output folder's list of stages, as far as they are still folders.
layout::Names stage_folders_in(const std::filesystem::path& output);

/// Writes that list, or removes it if there are no names.
void list_stage_folders(const std::filesystem::path& output, const layout::Names& names);

/// Leaves an output folder without results, and removes it if that leaves it empty. The user's files stay.
void clear_results(const std::filesystem::path& folder, OutputFolder::Earlier earlier);

}  // namespace lobatto
