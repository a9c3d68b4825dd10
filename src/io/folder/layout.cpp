#include "io/folder/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <utility>
#include <vector>

#include "io/checkpoint/checkpoint_file.h"
#include "io/folder/file_moves.h"
#include "io/output_file.h"

// A list has a name on each line. Format 2 adds lines that begin with a slash, as no name does: the format, and the
// checksum of each file. Format 1 has no such lines.
namespace lobatto::layout {
namespace {

namespace fs = std::filesystem;

constexpr const char* format_line = "/format 2";

/// It goes by the contents, since a copy of a folder has other times. Of a field file or a huge one, it takes only the
/// size and both ends, which keeps a long series quick.
std::string checksum_line(const fs::path& file) {
  std::error_code absent;
  const std::uintmax_t size = fs::file_size(file, absent);
  const std::uintmax_t most = file.extension() == ".vtu" ? 1 << 14 : 1 << 24;
  std::string bytes(absent ? 0 : std::min(size, most), '\0');
  const std::streamsize head = std::ssize(bytes) / 2, tail = std::ssize(bytes) - head;
  std::ifstream stream(file, std::ios::binary);
  stream.read(bytes.data(), head).seekg(-tail, std::ios::end).read(bytes.data() + head, tail);
  return fmt::format("/checksum {:016x} {}", stable_hash(bytes, size), file.filename().string());
}

/// For a list without checksums. It was written after its files; but a copy of the folder may have them in any order,
/// one soon after another. So only a file that follows a pause was written by someone else.
void drop_later_files(const fs::path& folder, Names& names) {
  constexpr std::chrono::seconds pause{5};
  std::error_code absent;
  std::vector<std::pair<fs::file_time_type, std::string>> files;
  for (const std::string& name : names) files.emplace_back(fs::last_write_time(folder / name, absent), name);
  std::ranges::sort(files);
  fs::file_time_type last = fs::last_write_time(folder / list, absent);
  for (const auto& [time, name] : files) {
    if (time > last + pause)
      names.erase(name);
    else
      last = std::max(last, time);
  }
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
    if (!has_checksums || lines.contains(checksum_line(folder / name))) names.insert(name);
  }
  if (!has_checksums) drop_later_files(folder, names);
  return names;
}

void write_list(const fs::path& folder, const Names& names) {
  std::string text = std::string(format_line) + '\n';
  for (const std::string& name : names) text += name + '\n' + checksum_line(folder / name) + '\n';
  write_file(folder / list, text);
}

}  // namespace lobatto::layout
