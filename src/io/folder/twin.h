// A twin is a folder of hard links that already has the new results. It takes the output folder's name in one step,
// while the files of that folder are replaced, and then gives the name back. So the name leads to plain files of one
// run at every moment, and a shell or a viewer that has the folder open is not left in a deleted one.
#pragma once

#include <filesystem>

#include "io/folder/layout.h"

namespace lobatto {

/// As swap_results. False, with nothing changed, if the folder holds files of the user's or is the working folder, or
/// if the file system cannot exchange it with another.
bool swap_behind_twin(const std::filesystem::path& folder, const layout::Names& old);

/// Removes whichever of the two does not have the folder's name. Any file of the user's in it moves to the folder.
void remove_twin(const std::filesystem::path& folder);

}  // namespace lobatto
