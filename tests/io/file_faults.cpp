#include "file_faults.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

namespace lobatto::test {
namespace {

FileSystem simulated = FileSystem::full;
Fault planned = Fault::kill;
int calls_to_fault = -1;  ///< negative for never

template <class... Arguments>
int pass_on(const char* name, bool is_supported, Arguments... arguments) {
  if (calls_to_fault > 0 && --calls_to_fault == 0) {
    if (planned == Fault::kill) std::raise(SIGKILL);
    errno = EIO;
    return -1;
  }
  if (is_supported) return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
  errno = EOPNOTSUPP;
  return -1;
}

}  // namespace

bool meets_fault(FileSystem file_system, Fault fault, int step, const std::function<void()>& work) {
  enum Outcome { no_fault, met_error, failed_unprovoked };
  const pid_t child = fork();
  if (child == 0) {
    simulated = file_system;
    planned = fault;
    calls_to_fault = step;
    close(STDERR_FILENO);  // or there would be hundreds of notices
    open("/dev/null", O_WRONLY);
    try {
      work();
    } catch (const std::exception&) {
      if (calls_to_fault != 0) _exit(failed_unprovoked);
    }
    _exit(calls_to_fault == 0 ? met_error : no_fault);
  }
  int status = 0;
  waitpid(child, &status, 0);
  const bool is_killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  EXPECT_TRUE(is_killed || (WIFEXITED(status) && WEXITSTATUS(status) != failed_unprovoked));
  return is_killed || WEXITSTATUS(status) == met_error;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved
extern "C" {
int rename(const char* from, const char* to) noexcept { return pass_on("rename", true, from, to); }
int renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) noexcept {
  return pass_on("renameat2", simulated == FileSystem::full, from_folder, from, to_folder, to, flags);
}
int link(const char* from, const char* to) noexcept {
  return pass_on("link", simulated != FileSystem::without_links, from, to);
}
int symlink(const char* from, const char* to) noexcept {
  return pass_on("symlink", simulated != FileSystem::without_links, from, to);
}
int remove(const char* path) noexcept { return pass_on("remove", true, path); }
int unlink(const char* path) noexcept { return pass_on("unlink", true, path); }
int unlinkat(int folder, const char* path, int flags) noexcept {
  return pass_on("unlinkat", true, folder, path, flags);
}
int mkdir(const char* path, mode_t mode) noexcept { return pass_on("mkdir", true, path, mode); }
int rmdir(const char* path) noexcept { return pass_on("rmdir", true, path); }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace lobatto::test
