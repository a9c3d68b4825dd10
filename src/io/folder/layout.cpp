#include "io/folder/layout.h"

#include <fmt/core.h>

#include <fstream>

#include "base/file_contents.h"
#include "io/checkpoint/checkpoint_file.h"
#include "io/folder/file_moves.h"
#include "io/output_file.h"

// A list has a name on each line. Format 2 adds lines that begin with a slash, as no name does: the format, and the
// checksum of the completed case. Format 1 has no such lines.
namespace lobatto::layout {
namespace {

namespace fs = std::filesystem;

constexpr const char* format_line = "/format 2";

std::string checksum_line(const fs::path& file) {
  return fmt::format("/checksum {:016x} {}", stable_hash(contents_of(file)), file.filename().string());
}

}  // namespace

Names files_below(const fs::path& folder) {
  Names names;
  if (!is_plain_folder(folder)) return names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    if (!entry.is_directory()) names.insert(entry.path().lexically_relative(folder));
  return names;
}

Names results_in(const fs::path& folder) {
  Names lines, names;
  std::ifstream stream(folder / list);
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  const bool has_checksums = lines.contains(format_line);
  for (const std::string& name : lines) {
    std::error_code absent;
    if (name.find('/') != std::string::npos || !fs::is_regular_file(fs::symlink_status(folder / name, absent)))
      continue;
    if (!has_checksums || !name.ends_with(".yaml") || lines.contains(checksum_line(folder / name))) names.insert(name);
  }
  return names;
}

void write_list(const fs::path& folder, const Names& names) {
  std::string text = std::string(format_line) + '\n';
  for (const std::string& name : names) {
    text += name + '\n';
    if (name.ends_with(".yaml")) text += checksum_line(folder / name) + '\n';
  }
  write_file(folder / list, text);
}

}  // namespace lobatto::layout
