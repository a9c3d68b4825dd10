// Replaces one set of files in a folder by another, so that a kill at any moment leaves one of the two whole.
#pragma once

#include <filesystem>

#include "io/folder/layout.h"

namespace lobatto {

/// Removes the files `old` and moves in those of the staging folder, whose names must be free or among `old`. The
/// caller holds the folder's claim. Throws std::filesystem::filesystem_error or an Error.
void swap_results(const std::filesystem::path& folder, const layout::Names& old);

/// Completes or undoes a swap that was killed, and removes what it left. The caller holds the folder's claim.
void recover_swap(const std::filesystem::path& folder);

}  // namespace lobatto
