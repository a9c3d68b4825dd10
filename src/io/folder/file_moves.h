#pragma once

#include <filesystem>
#include <string_view>

namespace lobatto {

/// Whether the name is taken, if only by a link that leads nowhere.
bool is_present(const std::filesystem::path& file);

/// Whether it is a folder itself, and not a link to one.
bool is_plain_folder(const std::filesystem::path& path);

/// Makes a hard link, or a copy where the file system cannot.
void link_or_copy(const std::filesystem::path& from, const std::filesystem::path& to);

/// Renames a user's file that is in the way to NAME.bak, or to the first of NAME.bak2 and so on that is free. The
/// notice says that it was not `expected`.
void set_aside(const std::filesystem::path& file, std::string_view expected);

}  // namespace lobatto
