#include "io/vtk/xml_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

#include "base/text.h"

namespace lobatto::vtk {
namespace {

struct NumberInfo {
  std::string_view name;
  int bytes;
};

NumberInfo info_of(Number number) {
  static constexpr std::array<NumberInfo, 4> numbers{{{"UInt8", 1}, {"Int32", 4}, {"Int64", 8}, {"Float64", 8}}};
  return numbers[static_cast<int>(number)];
}

std::string_view name_of(Section section) {
  static constexpr std::array names{"Points", "PointData", "Cells", "CellData"};
  return names[static_cast<int>(section)];
}

std::string opening(std::string_view type) {
  return fmt::format(
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"{}\" version=\"2.2\" byte_order=\"{}\" header_type=\"UInt64\" "
      "compressor=\"vtkLZ4DataCompressor\">\n",
      type, std::endian::native == std::endian::little ? "LittleEndian" : "BigEndian");
}

/// Makes the first scalar and the first vector of the point data those that a viewer starts with.
std::string active_fields(std::span<const ArrayInfo> arrays) {
  std::string attributes;
  for (const int components : {1, 3}) {
    const auto first = std::find_if(arrays.begin(), arrays.end(), [&](const ArrayInfo& array) {
      return array.section == Section::point_data && array.components == components;
    });
    if (first != arrays.end())
      attributes += fmt::format(" {}=\"{}\"", components == 1 ? "Scalars" : "Vectors", markup_text(first->name));
  }
  return attributes;
}

/// The arrays' elements within those of their sections. An index file's have names that start with P.
std::string sections(std::span<const ArrayInfo> arrays, std::string_view prefix,
                     const std::function<std::string(std::size_t)>& more_attributes) {
  std::string text;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const ArrayInfo& array = arrays[i];
    if (i == 0 || arrays[i - 1].section != array.section)
      text += fmt::format("  <{}{}{}>\n", prefix, name_of(array.section),
                          array.section == Section::point_data ? active_fields(arrays) : "");
    text += fmt::format("    <{}DataArray type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\"{}/>\n", prefix,
                        info_of(array.number).name, markup_text(array.name), array.components, more_attributes(i));
    if (i + 1 == arrays.size() || arrays[i + 1].section != array.section)
      text += fmt::format("  </{}{}>\n", prefix, name_of(array.section));
  }
  return text;
}

}  // namespace

int bytes_of_tuple(const ArrayInfo& array) { return array.components * info_of(array.number).bytes; }

std::string piece_file_header(std::span<const ArrayInfo> arrays, std::span<const PieceInfo> pieces) {
  std::string text = opening("UnstructuredGrid") + "<UnstructuredGrid>\n";
  for (const PieceInfo& piece : pieces) {
    const auto place = [&](std::size_t i) {
      return fmt::format(" format=\"appended\" offset=\"{:018}\"", piece.offsets[i]);
    };
    const std::string counts = fmt::format(R"(NumberOfPoints="{}" NumberOfCells="{}")", piece.points, piece.cells);
    text += fmt::format("<Piece {:<54}>\n{}</Piece>\n", counts, sections(arrays, "", place));
  }
  return text + "</UnstructuredGrid>\n<AppendedData encoding=\"raw\">\n_";
}

std::string index_text(std::span<const ArrayInfo> arrays, std::span<const std::string> pieces) {
  std::vector<ArrayInfo> listed(arrays.begin(), arrays.end());
  std::erase_if(listed, [](const ArrayInfo& array) { return array.section == Section::cells; });
  std::string text = opening("PUnstructuredGrid") + "<PUnstructuredGrid GhostLevel=\"0\">\n";
  text += sections(listed, "P", [](std::size_t) { return std::string(); });
  for (const std::string& piece : pieces) text += fmt::format("  <Piece Source=\"{}\"/>\n", markup_text(piece));
  return text + "</PUnstructuredGrid>\n</VTKFile>\n";
}

}  // namespace lobatto::vtk
