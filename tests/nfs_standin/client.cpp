// Preloaded, it makes the folder NFS_STANDIN_FOLDER pass for an NFS mount, so that MPI libraries take their paths for
// NFS. Each write there adds "PROCESS POSITION BYTES PATH" to the file NFS_STANDIN_LOG. From that, a test can tell
// whether two clients would have written back the same page. NFS_STANDIN_FAULT may be:
//
//   no-locks   there is no lock daemon
//   full       no file can grow past NFS_STANDIN_ROOM bytes
//   full-late  the same, but the write seems to succeed, and fsync reports the failure
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

std::string_view setting(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool has_fault(std::string_view fault) { return setting("NFS_STANDIN_FAULT") == fault; }

/// Empty if the file is not on the mount.
std::string mounted_path(int descriptor) {
  std::string path(PATH_MAX, '\0');
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  path.resize(std::max<ssize_t>(0, readlink(link.c_str(), path.data(), path.size())));
  return path.starts_with(setting("NFS_STANDIN_FOLDER")) ? path : "";
}

int fail_with(int code) {
  errno = code;
  return -1;
}

void log_write(const std::string& path, off_t position, ssize_t bytes) {
  static const int log = open(std::string(setting("NFS_STANDIN_LOG")).c_str(), O_WRONLY | O_APPEND | O_CREAT, 0666);
  const std::string line =
      std::to_string(getpid()) + ' ' + std::to_string(position) + ' ' + std::to_string(bytes) + ' ' + path + '\n';
  if (original<decltype(write)>("write")(log, line.data(), line.size()) < 0) std::abort();
}

std::atomic<bool> has_lost_a_write = false;

ssize_t write_at(int descriptor, const void* bytes, std::size_t count, off_t position) {
  const std::string path = mounted_path(descriptor);
  if (!path.empty() && (has_fault("full") || has_fault("full-late"))) {
    const off_t room = std::stol(std::string(setting("NFS_STANDIN_ROOM"))) - position;
    if (has_fault("full-late") && room < static_cast<off_t>(count)) {
      has_lost_a_write = true;
      return static_cast<ssize_t>(count);
    }
    if (room <= 0) return fail_with(ENOSPC);
    count = std::min<std::size_t>(count, room);
  }
  const ssize_t written = original<decltype(pwrite)>("pwrite")(descriptor, bytes, count, position);
  if (!path.empty() && written > 0) log_write(path, position, written);
  return written;
}

int control(int descriptor, int command, void* argument) {
  if ((command == F_SETLK || command == F_SETLKW) && has_fault("no-locks") && !mounted_path(descriptor).empty())
    return fail_with(ENOLCK);
  return original<decltype(fcntl)>("fcntl")(descriptor, command, argument);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, cert-dcl50-cpp): the C library declares them
extern "C" {

ssize_t pwrite(int descriptor, const void* bytes, std::size_t count, off_t position) {
  return write_at(descriptor, bytes, count, position);
}

ssize_t write(int descriptor, const void* bytes, std::size_t count) {
  if (mounted_path(descriptor).empty()) return original<decltype(write)>("write")(descriptor, bytes, count);
  const ssize_t written = write_at(descriptor, bytes, count, lseek(descriptor, 0, SEEK_CUR));
  if (written > 0) lseek(descriptor, written, SEEK_CUR);
  return written;
}

int fsync(int descriptor) {
  if (has_lost_a_write && !mounted_path(descriptor).empty()) return fail_with(ENOSPC);
  return original<decltype(fsync)>("fsync")(descriptor);
}

int fcntl(int descriptor, int command, ...) {
  std::va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  return control(descriptor, command, argument);
}

int statfs(const char* path, struct statfs* system) noexcept {
  const int descriptor = open(path, O_PATH | O_CLOEXEC);
  if (descriptor < 0) return -1;
  const int result = fstatfs(descriptor, system);
  if (!mounted_path(descriptor).empty()) system->f_type = NFS_SUPER_MAGIC;
  close(descriptor);
  return result;
}

// Libraries that were built with _FILE_OFFSET_BITS=64 call these.
ssize_t pwrite64(int descriptor, const void* bytes, std::size_t count, off64_t position)
    __attribute__((alias("pwrite")));
int fcntl64(int descriptor, int command, ...) __attribute__((alias("fcntl")));
int statfs64(const char* path, struct statfs64* system) noexcept {
  return statfs(path, reinterpret_cast<struct statfs*>(system));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, cert-dcl50-cpp)
