#include "io/folder/file_moves.h"

#include <fmt/core.h>

#include "base/log.h"

namespace lobatto {

namespace fs = std::filesystem;

bool is_present(const fs::path& file) { return fs::exists(fs::symlink_status(file)); }

bool is_plain_folder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(fs::symlink_status(path, absent));
}

void link_or_copy(const fs::path& from, const fs::path& to) {
  std::error_code refused;
  fs::create_hard_link(from, to, refused);
  if (refused) fs::copy_file(from, to);
}

void set_aside(const fs::path& file, std::string_view expected) {
  fs::path spare = file.string() + ".bak";
  for (int number = 2; is_present(spare); ++number) spare = fmt::format("{}.bak{}", file.string(), number);
  fs::rename(file, spare);
  log::notice(fmt::format("'{}' was not {}; it is now '{}'", file.string(), expected, spare.string()));
}

}  // namespace lobatto
