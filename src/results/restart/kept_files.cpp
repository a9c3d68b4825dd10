#include "results/restart/kept_files.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "io/checkpoint/checkpoint_file.h"
#include "io/folder/file_moves.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// The suffix keeps viewers from taking these files for results.
constexpr const char* kept_suffix = ".kept";
constexpr const char* draft_name = ".partial";

bool is_table(const std::string& name) { return name.ends_with(".csv"); }

bool belongs_to_series(const std::string& name) {
  return name.find('/') == std::string::npos && (is_table(name) || name.ends_with(".vtu") || name.ends_with(".pvtu"));
}

/// Appends to the copy `to`, which has the first `size` bytes of `from`, the rest of that file.
void copy_growth(const fs::path& from, const fs::path& to, std::uintmax_t size) {
  std::ifstream source(from, std::ios::binary);
  source.seekg(static_cast<std::streamoff>(size));
  OutputFile copy(to, OutputFile::Mode::extend);
  for (std::string piece(1 << 16, '\0'); source.read(piece.data(), std::ssize(piece)).gcount() > 0;)
    copy.append(std::string_view(piece).substr(0, source.gcount()));
  copy.close();
}

}  // namespace

fs::path KeptFiles::kept_path(const std::string& name) const { return folder_ / (name + kept_suffix); }

/// An existing file is replaced atomically, since the previous checkpoint may still need it.
void KeptFiles::keep_whole(const std::string& name) const {
  std::error_code refused;
  fs::create_hard_link(staging_ / name, kept_path(name), refused);
  if (!refused) return;
  fs::remove(kept_path(draft_name));
  link_or_copy(staging_ / name, kept_path(draft_name));
  fs::rename(kept_path(draft_name), kept_path(name));
}

std::string KeptFiles::keep_frames(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) {
    const std::uintmax_t size = fs::file_size(staging_ / name);
    if (sizes_.emplace(name, size).second) keep_whole(name);
    list += fmt::format("{} {}\n", size, name);
  }
  return list;
}

std::string KeptFiles::keep_tables(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names) {
    if (!has_kept_tables_) {
      keep_whole(name);
    } else if (!fs::equivalent(staging_ / name, kept_path(name))) {
      copy_growth(staging_ / name, kept_path(name), sizes_[name]);
    }
    sizes_[name] = fs::file_size(staging_ / name);
    list += fmt::format("{} {}\n", sizes_[name], name);
  }
  has_kept_tables_ = !names.empty();
  return list;
}

std::vector<std::string> KeptFiles::bring_back(const std::string& list) {
  std::vector<std::string> frames;
  std::istringstream lines(list);
  std::uintmax_t size = 0;
  for (std::string name; lines >> size && lines.ignore() && std::getline(lines, name); sizes_[name] = size) {
    const fs::path kept = kept_path(name);
    std::error_code absent;
    if (!belongs_to_series(name) || fs::file_size(kept, absent) < size || absent)
      throw damaged_checkpoint(kept, "this file of it is missing, or cut short");
    if (!is_table(name)) {
      link_or_copy(kept, staging_ / name);
      frames.push_back(name);
      continue;
    }
    // A table is copied and not linked: it grows in place, and the kept file may be linked to a published result.
    fs::copy_file(kept, staging_ / name);
    fs::resize_file(staging_ / name, size);
  }
  return frames;
}

std::vector<fs::path> KeptFiles::others() const {
  std::vector<fs::path> files;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
    const std::string name = file.path().stem();
    if (file.path().extension() == kept_suffix && (belongs_to_series(name) || name == draft_name) &&
        !sizes_.contains(name))
      files.push_back(file.path());
  }
  return files;
}

}  // namespace lobatto
