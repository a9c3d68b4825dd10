#pragma once

#include <filesystem>
#include <string>

namespace lobatto {

/// The text of a case file as UTF-8, with no byte-order mark and with lines that end in \n. The file may be UTF-8,
/// UTF-16 or UTF-32. Throws an Error if it is unreadable, too large, or not text.
std::string read_case_text(const std::filesystem::path& file);

}  // namespace lobatto
