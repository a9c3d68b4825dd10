#include "backends/jit/temporary_folder.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "backends/jit/kernel_failure.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// The one that LLVM heeds.
const char* temporary_variable() {
  for (const char* name : {"TMPDIR", "TMP", "TEMP", "TEMPDIR"})
    if (std::getenv(name)) return name;
  return "TMPDIR";
}

fs::path named_temporary_folder() {
  const char* named = std::getenv(temporary_variable());
  return named ? named : "/tmp";
}

/// The named one if none can be written.
fs::path usable_temporary_folder() {
  const fs::path named = named_temporary_folder();
  for (const char* folder : {named.c_str(), "/tmp", "/var/tmp", "/dev/shm"})
    if (std::error_code ignored; fs::is_directory(folder, ignored) && access(folder, W_OK | X_OK) == 0) return folder;
  return named_temporary_folder();
}

}  // namespace

void mend_temporary_variable() {
  if (const fs::path usable = usable_temporary_folder(); usable != named_temporary_folder())
    setenv(temporary_variable(), usable.c_str(), 1);
}

TemporaryFolder::TemporaryFolder() {
  std::error_code ignored;  // making the folder fails too
  const fs::path parent = fs::absolute(usable_temporary_folder(), ignored);
  std::string name = parent / "lobatto-XXXXXX";
  if (!mkdtemp(name.data()))
    throw system_failure(fmt::format("cannot make a folder in '{}', and TMPDIR names no better one", parent.string()));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void TemporaryFolder::write(const fs::path& name, std::string_view text) const {
  std::error_code ignored;  // the write fails too
  fs::create_directories((path_ / name).parent_path(), ignored);
  if (!(std::ofstream(path_ / name, std::ios::binary) << text << std::flush))
    throw system_failure("cannot write in " + path_.string());
}

std::vector<std::string> TemporaryFolder::compiler_variables() const {
  std::vector<std::string> variables{"LC_ALL=C", "TMPDIR=" + path_.string()};
  for (char** variable = environ; *variable; ++variable)
    if (const std::string_view text = *variable; !text.starts_with("LC_ALL=") && !text.starts_with("TMPDIR="))
      variables.emplace_back(text);
  return variables;
}

}  // namespace lobatto
