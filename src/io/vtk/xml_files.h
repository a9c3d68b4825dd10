#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/output_file.h"

namespace lobatto::vtk {

enum class Section { points, point_data, cells, cell_data };
enum class Number { uint8, int32, int64, float64 };

struct ArrayInfo {
  Section section{};
  std::string name;
  Number number{};
  int components = 1;
  std::int64_t tuples = 0;
};

/// A .vtu file, whose arrays are compressed and written as their values come, so that none is ever held whole.
class PieceFile {
 public:
  /// Arrays of one section are neighbours in the list.
  PieceFile(const std::filesystem::path& file, std::int64_t points, std::int64_t cells, std::vector<ArrayInfo> arrays);

  /// The next values of the first array that is not yet full.
  template <class T>
  void append(std::span<const T> values) {
    append_bytes(bytes_of(values));
  }

  void close();

 private:
  std::string header() const;
  void begin_array();
  void append_bytes(std::string_view bytes);
  void write_block();

  OutputFile file_;
  std::int64_t points_, cells_;
  std::vector<ArrayInfo> arrays_;
  std::vector<std::uint64_t> offsets_;  // of each array, from data_start_
  std::uint64_t data_start_ = 0;

  std::size_t current_ = 0;
  std::uint64_t bytes_left_ = 0;
  std::vector<std::uint64_t> block_table_;  // the count, the full size, the last one's size, then each one's on disk
  std::string block_, compressed_;
};

/// The .pvtu file that names the pieces.
std::string index_text(std::span<const ArrayInfo> arrays, std::span<const std::string> pieces);

}  // namespace lobatto::vtk
