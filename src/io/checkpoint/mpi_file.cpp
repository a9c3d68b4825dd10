#include "io/checkpoint/mpi_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <string>

#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

class Descriptor {
 public:
  Descriptor(const fs::path& path, int flags) : number_(open(path.c_str(), flags | O_CLOEXEC)) {
    if (number_ < 0) throw write_error(path, {errno, std::generic_category()});
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int number() const { return number_; }

 private:
  int number_;
};

/// ROMIO takes what precedes a colon for the name of a file system, and ompio copies the path into 256 bytes.
bool confuses_mpi(const std::string& path) { return path.find(':') != std::string::npos || path.size() > 200; }

/// MPI's error codes hardly tell a full disk from any other fault, but errno still does.
Error mpi_io_error(const fs::path& file, int code) {
  const std::error_code system(errno, std::generic_category());
  if (is_out_of_space(system)) return write_error(file, system);
  int error_class = MPI_ERR_IO, length = 0;
  if (code != MPI_SUCCESS) MPI_Error_class(code, &error_class);
  std::string text(MPI_MAX_ERROR_STRING, '\0');
  MPI_Error_string(error_class, text.data(), &length);
  return resource_error(fmt::format("cannot write '{}' with MPI-IO: {}", file.string(), text.c_str()),
                        write_error(file, {}).remedy());
}

/// The count decides, since ompio of Open MPI 4 returns success from a write that was short or has failed.
void write_range(MPI_File handle, const fs::path& file, std::int64_t position, std::span<const std::byte> bytes) {
  constexpr std::size_t most_bytes = std::size_t{1} << 26;  // MPI counts are ints
  while (!bytes.empty()) {
    MPI_Status status;
    int written = 0;
    errno = 0;
    const int code = MPI_File_write_at(handle, position, bytes.data(),
                                       static_cast<int>(std::min(most_bytes, bytes.size())), MPI_BYTE, &status);
    if (code == MPI_SUCCESS) MPI_Get_count(&status, MPI_BYTE, &written);
    if (written <= 0) throw mpi_io_error(file, code);
    position += written;
    bytes = bytes.subspan(written);
  }
}

}  // namespace

bool lacks_locks_for_mpi_io(const fs::path& file, const Communicator& communicator) {
  bool lacks_locks = false;
  communicator.together([&] {
    struct statfs system {};
    if (statfs(file.c_str(), &system) != 0 || system.f_type != NFS_SUPER_MAGIC) return;
    const Descriptor descriptor(file, O_WRONLY);
    struct flock lock {};
    lock.l_type = F_WRLCK;
    lock.l_start = communicator.rank();
    lock.l_len = 1;
    lacks_locks = fcntl(descriptor.number(), F_SETLK, &lock) != 0;  // closing the file releases it
  });
  return communicator.any(lacks_locks);
}

bool write_with_mpi_io(const fs::path& file, const Communicator& communicator, std::int64_t position,
                       std::span<const std::byte> bytes) {
  // Every rank opens the file first, because ompio hangs if some rank other than the first cannot.
  std::optional<Descriptor> own, folder;
  std::string name = fs::absolute(file);
  communicator.together([&] {
    own.emplace(file, O_WRONLY);
    if (!confuses_mpi(name)) return;
    folder.emplace(fs::path(name).parent_path(), O_PATH | O_DIRECTORY);
    name = fmt::format("/proc/self/fd/{}/{}", folder->number(), file.filename().string());
  });

  MPI_File handle = MPI_FILE_NULL;
  const int opened = MPI_File_open(communicator.handle(), name.c_str(), MPI_MODE_WRONLY, MPI_INFO_NULL, &handle);
  if (communicator.any(opened != MPI_SUCCESS)) return false;

  // The calls that follow are collective, so a rank that has failed must make them too.
  std::optional<Error> failure;
  try {
    write_range(handle, file, position, bytes);
  } catch (const Error& error) {
    failure = error;
  }
  const auto check = [&](int code) {
    if (code != MPI_SUCCESS && !failure) failure = mpi_io_error(file, code);
  };
  check(MPI_File_sync(handle));
  check(MPI_File_close(&handle));
  communicator.together([&] {
    if (failure) throw Error(*failure);
    // NFS reports a failed write-back late, perhaps in a call whose result MPI drops. Linux reports it to this
    // descriptor as well, since it has been open all along.
    if (!bytes.empty() && fsync(own->number()) != 0) throw write_error(file, {errno, std::generic_category()});
  });
  return true;
}

}  // namespace lobatto
