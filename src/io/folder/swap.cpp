// Where no twin can stand in for the folder (twin.h), the swap folder takes both sets, as old/ and new/. Its entry
// `current` names the set that counts, and renaming another over it is the one step that changes the results.
//
// `current` is a symbolic link, and meanwhile each result's name is a link through it, so all of them change at once.
// On a file system without links it is a plain file, and the results are missing until the swap ends or is recovered.
#include "io/folder/swap.h"

#include <algorithm>
#include <vector>

#include "base/file_contents.h"
#include "io/folder/file_moves.h"
#include "io/folder/twin.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

class Swap {
 public:
  explicit Swap(const fs::path& folder) : folder_(folder), swap_(folder / layout::swap), current_(swap_ / "current") {}

  /// Makes the staged set the current one.
  void commit(const layout::Names& old) const {
    fs::create_directories(swap_ / "old");
    fs::rename(folder_ / layout::staging, swap_ / "new");
    if (fs::exists(swap_ / "new" / layout::earlier_results)) fs::create_directory(folder_ / layout::earlier_results);
    if (is_plain_folder(folder_ / layout::earlier_results))
      fs::create_directory(swap_ / "old" / layout::earlier_results);
    if (link_old_files(old)) {
      for (const std::string& name : names()) replace_by_link(folder_ / name, link_target(name));
      replace_by_link(current_, "new");
    } else {
      replace_file(current_, "old");
      const std::vector<std::string> order = summary_last(old);
      std::for_each(order.rbegin(), order.rend(),
                    [&](auto& name) { fs::rename(folder_ / name, swap_ / "old" / name); });
      replace_file(current_, "new");
    }
  }

  /// Moves the current set's files into the folder, and removes the rest. It may be killed and called again.
  void settle() const {
    if (!is_plain_folder(swap_)) return;
    const std::string set = fs::is_symlink(current_) ? fs::read_symlink(current_).string() : contents_of(current_);
    if (set == "old" || set == "new") {
      for (const std::string& name : summary_last(names())) settle_file(name, swap_ / set / name);
      std::error_code in_use;
      if (is_plain_folder(folder_ / layout::earlier_results)) fs::remove(folder_ / layout::earlier_results, in_use);
      fs::remove(current_);
    }
    fs::remove_all(swap_);
  }

 private:
  static std::vector<std::string> summary_last(const layout::Names& names) {
    std::vector<std::string> order(names.begin(), names.end());
    std::stable_partition(order.begin(), order.end(),
                          [](const std::string& name) { return !name.ends_with(layout::summary); });
    return order;
  }

  /// It is relative, so that the folder may be moved or copied after a kill.
  static fs::path link_target(const std::string& name) {
    return (fs::path(layout::swap) / "current" / name).lexically_relative(fs::path(name).parent_path());
  }

  layout::Names names() const {
    layout::Names all = layout::files_below(swap_ / "old");
    all.merge(layout::files_below(swap_ / "new"));
    return all;
  }

  /// False if the file system lacks either kind of link.
  bool link_old_files(const layout::Names& old) const {
    std::error_code refused;
    for (auto name = old.begin(); name != old.end() && !refused; ++name)
      fs::create_hard_link(folder_ / *name, swap_ / "old" / *name, refused);
    if (!refused) fs::create_directory_symlink("old", current_, refused);
    if (!refused) return true;
    for (const std::string& name : old) fs::remove(swap_ / "old" / name);
    return false;
  }

  void replace_by_link(const fs::path& file, const fs::path& target) const {
    fs::create_symlink(target, swap_ / "link");
    fs::rename(swap_ / "link", file);
  }

  void settle_file(const std::string& name, const fs::path& source) const {
    const fs::path file = folder_ / name;
    std::error_code no_link;
    if (fs::read_symlink(file, no_link) != link_target(name) && is_present(file)) return;
    if (is_present(source)) {
      fs::create_directories(file.parent_path());
      fs::rename(source, file);
    } else {
      fs::remove(file);
    }
  }

  fs::path folder_;
  fs::path swap_;
  fs::path current_;
};

}  // namespace

void swap_results(const fs::path& folder, const layout::Names& old) {
  if (swap_behind_twin(folder, old)) return;
  const Swap swap(folder);
  try {
    swap.commit(old);
  } catch (const std::exception&) {
    swap.settle();
    throw;
  }
  swap.settle();
}

void recover_swap(const fs::path& folder) {
  remove_twin(folder);
  Swap(folder).settle();
}

}  // namespace lobatto
