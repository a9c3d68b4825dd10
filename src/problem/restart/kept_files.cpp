#include "problem/restart/kept_files.h"

#include <fmt/core.h>

#include <sstream>
#include <vector>

#include "io/checkpoint/checkpoint_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// So that no viewer takes them for results.
constexpr std::string_view kept_suffix = ".kept";

/// The completed case, and the list of results, are each run's own.
bool belongs_to_series(const std::string& name) { return !name.starts_with('.') && !name.ends_with(".yaml"); }

void link_or_copy(const fs::path& from, const fs::path& to) {
  std::error_code refused;
  fs::create_hard_link(from, to, refused);
  if (refused) fs::copy_file(from, to);
}

}  // namespace

std::string KeptFiles::keep() {
  const fs::path partial = folder_ / fmt::format(".partial{}", kept_suffix);
  for (const fs::directory_entry& file : fs::directory_iterator(staging_)) {
    const std::string name = file.path().filename();
    const auto known = sizes_.find(name);
    if (!belongs_to_series(name) || (known != sizes_.end() && !name.ends_with(".csv"))) continue;
    fs::remove(partial);
    link_or_copy(file.path(), partial);
    fs::rename(partial, folder_ / (name + std::string(kept_suffix)));
    fs::remove(partial);  // it stays if the two were one file
    sizes_[name] = fs::file_size(file.path());
  }
  std::string list;
  for (const auto& [name, size] : sizes_) list += fmt::format("{} {}\n", size, name);
  return list;
}

void KeptFiles::bring_back(const std::string& list) {
  std::istringstream lines(list);
  std::uintmax_t size = 0;
  for (std::string name; lines >> size && lines.ignore() && std::getline(lines, name); sizes_[name] = size) {
    const fs::path kept = folder_ / (name + std::string(kept_suffix));
    std::error_code absent;
    if (!belongs_to_series(name) || name.find('/') != std::string::npos || fs::file_size(kept, absent) < size || absent)
      throw damaged_checkpoint(kept, "this file of it is missing, or cut short");
    if (!name.ends_with(".csv")) {
      link_or_copy(kept, staging_ / name);
      continue;
    }
    // A table grows in place, and the kept one may be among the results too.
    fs::copy_file(kept, staging_ / name);
    fs::resize_file(staging_ / name, size);
  }
}

void KeptFiles::remove_others() const {
  std::vector<fs::path> others;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_))
    if (file.path().extension() == kept_suffix && !sizes_.contains(file.path().stem())) others.push_back(file.path());
  for (const fs::path& file : others) fs::remove(file);
}

}  // namespace lobatto
