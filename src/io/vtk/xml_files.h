#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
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

/// Compresses a piece's arrays as their values come, so that none is ever held whole.
class PieceEncoder {
 public:
  /// Stores bytes at a position, which is at most that of the end so far.
  using Sink = std::function<void(std::uint64_t position, std::string_view bytes)>;

  PieceEncoder(std::vector<ArrayInfo> arrays, Sink sink);

  /// The next values of the first array that is not yet full.
  template <class T>
  void append(std::span<const T> values) {
    append_bytes(bytes_of(values));
  }

  void require_full() const;

  /// Where each array starts.
  const std::vector<std::uint64_t>& offsets() const { return offsets_; }

 private:
  void begin_array();
  void append_bytes(std::string_view bytes);
  void write_block();
  void emit(std::string_view bytes);

  std::vector<ArrayInfo> arrays_;
  Sink sink_;
  std::vector<std::uint64_t> offsets_;
  std::uint64_t size_ = 0;

  std::size_t current_ = 0;
  std::uint64_t bytes_left_ = 0;
  std::vector<std::uint64_t> block_table_;  // the count, the full size, the last one's size, then each one's on disk
  std::string block_, compressed_;
};

struct PieceInfo {
  std::int64_t points = 0;
  std::int64_t cells = 0;
  std::vector<std::uint64_t> offsets;  ///< of its arrays, from the header's end
};

/// What a .vtu file has before its pieces' bytes. Offsets have a fixed width, so that it can be written again once they
/// are known. Arrays of one section are neighbours in the list.
std::string piece_file_header(std::span<const ArrayInfo> arrays, std::span<const PieceInfo> pieces);
constexpr std::string_view piece_file_ending = "\n</AppendedData>\n</VTKFile>\n";

/// The .pvtu file that names the pieces.
std::string index_text(std::span<const ArrayInfo> arrays, std::span<const std::string> pieces);

}  // namespace lobatto::vtk
