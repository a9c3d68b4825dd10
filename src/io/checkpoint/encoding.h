// What the files of a checkpoint share.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/checkpoint/checkpoint_file.h"

namespace lobatto {

/// Appends the length of `text` in 64 bits, and then the text.
void pack_text(std::string_view text, std::string& bytes);

/// Takes such a text off the front of `bytes`. Throws an Error about `file` if it is cut short.
std::string_view unpack_text(std::string_view& bytes, const std::filesystem::path& file);

/// Each name and then its value, as such texts.
std::string pack_entries(const CheckpointEntries& entries);
CheckpointEntries unpack_entries(std::string_view bytes, const std::filesystem::path& file);

/// Of a file or a folder. Some file systems cannot do it for a folder, and need not.
void flush_to_disk(const std::filesystem::path& path);

}  // namespace lobatto
