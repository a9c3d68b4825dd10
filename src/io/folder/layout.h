// What an output folder holds, and which of its files are results. docs/output.md describes it for users.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace lobatto::layout {

/// Its presence says that the other results are whole and of the same run.
inline constexpr const char* summary = "summary.json";
/// The folder for the last good results, while the latest run's are unfinished.
inline constexpr const char* earlier_results = "earlier-results";
inline constexpr const char* checkpoint = "checkpoint";

/// Names the results. No other file is ever removed or overwritten.
inline constexpr const char* list = ".lobatto-files";
/// Names the folders of a run's stages, each of which is an output folder itself.
inline constexpr const char* stage_list = ".lobatto-stages";
inline constexpr const char* lock = ".lobatto-lock";
/// The folder that a run writes its results to.
inline constexpr const char* staging = ".lobatto-staging";
/// The folder that exists only while results are being moved into place.
inline constexpr const char* swap = ".lobatto-swap";

/// Paths from a folder.
using Names = std::set<std::string>;

/// The files in a folder and in those below it; none if it is absent.
Names files_below(const std::filesystem::path& folder);

/// The files of `folder` that its list names. One that has been edited or replaced since is the user's, and so is a
/// link.
Names results_in(const std::filesystem::path& folder);

/// Writes the list of a folder, whose files must be there already.
void write_list(const std::filesystem::path& folder, const Names& names);

}  // namespace lobatto::layout
