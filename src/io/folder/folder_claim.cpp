#include "io/folder/folder_claim.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>
#include <utility>

#include "base/log.h"
#include "io/output_file.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

Error unusable(const fs::path& folder, int error_number) {
  const std::error_code code(error_number, std::generic_category());
  if (is_out_of_space(code)) return write_error(folder, code);
  return input_error({}, fmt::format("cannot use '{}' as the output folder: {}", folder.string(), code.message()),
                     "Name a folder that you can write to with --output.");
}

bool still_names(const fs::path& file, int descriptor) {
  struct stat opened = {}, named = {};
  return fstat(descriptor, &opened) == 0 && stat(file.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

}  // namespace

FolderClaim::FolderClaim(const fs::path& folder, const char* lock_name) : lock_file_(folder / lock_name) {
  try {
    create(folder);
    lock(folder);
  } catch (...) {
    release();
    throw;
  }
}

void FolderClaim::create(const fs::path& folder) {
  fs::path partial;
  for (const fs::path& part : folder) {
    partial /= part;
    if (access(partial.c_str(), F_OK) == 0) continue;
    if (mkdir(partial.c_str(), 0777) == 0) {
      created_.push_back(partial);
    } else if (errno != EEXIST) {
      throw unusable(folder, errno);
    }
  }
}

void FolderClaim::lock(const fs::path& folder) {
  // A rank that was killed keeps its lock while the GPU's driver clears up, which can outlast its launcher.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(3);
  while (descriptor_ < 0) {
    const int descriptor = open(lock_file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (descriptor < 0) throw unusable(folder, errno);
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) {
        close(descriptor);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        if (std::chrono::steady_clock::now() < deadline) continue;
        throw input_error({}, fmt::format("another run is using the output folder '{}'", folder.string()),
                          "Wait for it to end, or name another folder with --output.");
      }
      log::notice(fmt::format("'{}' is on a file system without locks: aim no other run at it", folder.string()));
    }
    // A run that ended after the file was opened has removed it, and a lock on that file keeps nobody out.
    if (still_names(lock_file_, descriptor)) {
      descriptor_ = descriptor;
    } else {
      close(descriptor);
    }
  }
}

void FolderClaim::release() noexcept {
  if (descriptor_ >= 0) {
    unlink(lock_file_.c_str());
    close(std::exchange(descriptor_, -1));
  }
  for (auto folder = created_.rbegin(); folder != created_.rend(); ++folder) rmdir(folder->c_str());
}

}  // namespace lobatto
