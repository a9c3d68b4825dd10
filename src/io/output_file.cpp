#include "io/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <utility>

namespace lobatto {
namespace {

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

bool is_out_of_space(std::error_code code) {
  return code.value() == ENOSPC || code.value() == EDQUOT || code.value() == EFBIG;
}

Error write_error(const std::filesystem::path& file, std::error_code code) {
  return resource_error(fmt::format("cannot write '{}': {}", file.string(), code.message()),
                        is_out_of_space(code)
                            ? "Free some space, name another folder with --output, or list fewer output.fields."
                            : "Check the folder and its file system, or name another folder with --output.");
}

OutputFile::OutputFile(std::filesystem::path path, Mode mode)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (mode == Mode::replace ? O_TRUNC : 0), 0666)) {
  if (descriptor_ < 0) throw write_error(path_, last_error());
  if (mode == Mode::extend) size_ = static_cast<std::uint64_t>(lseek(descriptor_, 0, SEEK_END));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::write_at(std::uint64_t position, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(position));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw write_error(path_, last_error());
    bytes.remove_prefix(written);
    position += written;
  }
  size_ = std::max(size_, position);
}

void OutputFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) throw write_error(path_, last_error());
}

void write_file(const std::filesystem::path& file, std::string_view contents) {
  OutputFile output(file);
  output.append(contents);
  output.close();
}

void replace_file(const std::filesystem::path& file, std::string_view contents) {
  const std::filesystem::path draft = fmt::format("{}.{:x}.part", file.string(), std::random_device()());
  std::error_code fault;
  try {
    write_file(draft, contents);
    std::filesystem::rename(draft, file, fault);
    if (fault) throw write_error(file, fault);
  } catch (const Error&) {
    std::filesystem::remove(draft, fault);
    throw;
  }
}

void on_root(const Communicator& communicator, const std::function<void()>& work) {
  communicator.together([&] {
    try {
      if (communicator.is_root()) work();
    } catch (const std::filesystem::filesystem_error& failure) {
      throw write_error(failure.path1(), failure.code());
    }
  });
}

}  // namespace lobatto
