#include "io/folder/twin.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <vector>

#include "io/folder/file_moves.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// What a folder may hold besides its results. The list comes last, since it is needed to remove the results.
constexpr std::array own_entries{
    layout::earlier_results, layout::checkpoint, layout::staging, layout::swap, layout::lock, layout::list};

/// `folder` is canonical.
fs::path twin_of(const fs::path& folder) {
  return folder.parent_path() / fmt::format(".{}.lobatto-twin", folder.filename().string());
}

bool exchange_names(const fs::path& one, const fs::path& other) {
  return renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE) == 0;
}

bool is_own_folder(const fs::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

bool may_have_twin(const fs::path& folder, const layout::Names& old) {
  std::error_code unknown;
  if (!is_own_folder(folder) || fs::equivalent(folder, ".", unknown)) return false;
  return std::ranges::all_of(fs::directory_iterator(folder), [&](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return old.contains(name) || std::ranges::find(own_entries, name) != own_entries.end();
  });
}

/// Links into `to` all that is below `from`, but for `left_out`.
void link_tree(const fs::path& from, const fs::path& to, const layout::Names& left_out) {
  for (fs::recursive_directory_iterator entry(from), end; entry != end; ++entry) {
    const fs::path name = entry->path().lexically_relative(from);
    if (left_out.contains(name)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_symlink() && entry->is_directory()) {
      fs::create_directory(to / name, entry->path());
    } else {
      fs::create_hard_link(entry->path(), to / name);
    }
  }
}

void remove_earlier_results_if_empty(const fs::path& folder) { rmdir((folder / layout::earlier_results).c_str()); }

/// Network file systems cannot, and there the twin's links would take long to make.
bool can_exchange_in(const fs::path& folder) {
  const std::array files{folder / "one", folder / "other"};
  for (const fs::path& file : files) std::ofstream{file}.close();
  const bool can = exchange_names(files[0], files[1]);
  for (const fs::path& file : files) fs::remove(file);
  return can;
}

/// It is built inside the folder, to inherit that one's group and access lists, and appears beside it when whole.
bool make_twin(const fs::path& folder, layout::Names left_out) {
  const fs::path draft = folder / layout::swap;
  try {
    fs::create_directory(draft);
    if (!can_exchange_in(draft)) return false;
    left_out.insert({layout::staging, layout::swap});
    link_tree(folder, draft, left_out);
    link_tree(folder / layout::staging, draft, {});
    remove_earlier_results_if_empty(draft);
    fs::permissions(draft, fs::status(folder).permissions());
    fs::rename(draft, twin_of(folder));
    return true;
  } catch (const fs::filesystem_error&) {
    return false;
  }
}

/// After each step the list names every result in the folder, as remove_twin needs.
void replace_files(const fs::path& folder, const layout::Names& old) {
  const fs::path staging = folder / layout::staging;
  for (const std::string& name : old)
    if (name != layout::list) fs::remove(folder / name);
  fs::rename(staging / layout::list, folder / layout::list);
  if (fs::exists(staging / layout::earlier_results)) fs::create_directory(folder / layout::earlier_results);
  for (const std::string& name : layout::files_below(staging)) fs::rename(staging / name, folder / name);
  remove_earlier_results_if_empty(folder);
  fs::remove_all(staging);
}

}  // namespace

bool swap_behind_twin(const fs::path& folder, const layout::Names& old) {
  const fs::path place = fs::canonical(folder), twin = twin_of(place);
  if (!may_have_twin(place, old)) return false;
  const bool has_twin = make_twin(place, old);
  fs::remove_all(place / layout::swap);
  const bool is_swapped = has_twin && exchange_names(place, twin);
  try {
    if (is_swapped) {
      replace_files(twin, old);
      exchange_names(place, twin);
    }
  } catch (const fs::filesystem_error&) {  // the twin has the new results, and simply keeps the name
  }
  remove_twin(place);
  return is_swapped;
}

void remove_twin(const fs::path& folder) {
  const fs::path twin = twin_of(fs::canonical(folder));
  if (!is_own_folder(twin)) return;
  for (const std::string& name : layout::results_in(twin)) fs::remove(twin / name);
  for (const char* name : own_entries) fs::remove_all(twin / name);
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(twin), {}))
    if (!is_present(folder / file.filename())) fs::rename(file, folder / file.filename());
  rmdir(twin.c_str());
}

}  // namespace lobatto
