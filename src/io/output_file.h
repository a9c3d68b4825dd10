#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <system_error>

#include "base/communicator.h"
#include "base/error.h"

namespace lobatto {

/// A failure to store results: status 4, with a remedy that suits `code`.
Error write_error(const std::filesystem::path& file, std::error_code code);

/// Whether `code` means a full disk, or a quota or size limit that was reached.
bool is_out_of_space(std::error_code code);

/// A file that is being written. Every failure is a write_error.
class OutputFile {
 public:
  enum class Mode { replace, extend };

  explicit OutputFile(std::filesystem::path path, Mode mode = Mode::replace);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  std::uint64_t size() const { return size_; }

  void append(std::string_view bytes) { write_at(size_, bytes); }
  void write_at(std::uint64_t position, std::string_view bytes);

  /// The file is whole only when this returns: network file systems report a full disk here.
  void close();

 private:
  std::filesystem::path path_;
  int descriptor_;
  std::uint64_t size_ = 0;
};

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

void write_file(const std::filesystem::path& file, std::string_view contents);

/// As write_file, but readers and other writers see the old file or the new one, and never part of either.
void replace_file(const std::filesystem::path& file, std::string_view contents);

/// Runs `work` on rank 0, and shares its failure. One of the file system is a write_error. Collective.
void on_root(const Communicator& communicator, const std::function<void()>& work);

}  // namespace lobatto
