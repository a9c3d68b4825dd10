#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lobatto {

/// The executable that a shell would run for `name`; empty if there is none.
std::filesystem::path find_program(const std::string& name);

/// The running executable.
inline std::filesystem::path this_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

/// An environment variable; empty if it is not set.
inline std::string_view variable_text(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

/// The NAME=VALUE pairs that this process began with. Those that MPI has added since would mislead an MPI child.
std::vector<std::string> launch_variables();

/// Starts `command`, whose first word is a path, in `folder`, and returns its process number. It has no input, and both
/// its outputs replace the file `log`, which may be relative to `folder`. Throws std::system_error, like the next.
int start_process(std::vector<std::string> command, const std::filesystem::path& folder,
                  const std::filesystem::path& log, std::vector<std::string> variables);

/// Its exit status as a shell gives it: 128 + N after signal N.
int wait_for_process(int process);

/// Whether `work` crashes, when it is tried in a silent copy of this process. It must not use MPI or a GPU. False if no
/// copy can be made.
bool would_crash(const std::function<void()>& work);

}  // namespace lobatto
