#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lobatto::vtk {

enum class Section { points, point_data, cells, cell_data };
enum class Number { uint8, int32, int64, float64 };

struct ArrayInfo {
  Section section{};
  std::string name;
  Number number{};
  int components = 1;
};

int bytes_of_tuple(const ArrayInfo& array);

struct PieceInfo {
  std::int64_t points = 0;
  std::int64_t cells = 0;
  std::vector<std::uint64_t> offsets;  ///< of its arrays, from the header's end
};

/// What a .vtu file has before its pieces' bytes. Its length does not depend on the counts and offsets, so it can be
/// written again once they are known. Arrays of one section are neighbours in the list.
std::string piece_file_header(std::span<const ArrayInfo> arrays, std::span<const PieceInfo> pieces);
constexpr std::string_view piece_file_ending = "\n</AppendedData>\n</VTKFile>\n";

/// The .pvtu file that names the pieces.
std::string index_text(std::span<const ArrayInfo> arrays, std::span<const std::string> pieces);

}  // namespace lobatto::vtk
