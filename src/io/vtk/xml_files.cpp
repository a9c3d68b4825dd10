#include "io/vtk/xml_files.h"

#include <fmt/core.h>
#include <lz4.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <stdexcept>
#include <utility>

#include "base/text.h"

namespace lobatto::vtk {
namespace {

constexpr std::uint64_t block_bytes = std::uint64_t{1} << 18;  // stays in a core's cache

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

PieceEncoder::PieceEncoder(std::vector<ArrayInfo> arrays, Sink sink)
    : arrays_(std::move(arrays)),
      sink_(std::move(sink)),
      offsets_(arrays_.size()),
      compressed_(LZ4_COMPRESSBOUND(block_bytes), '\0') {
  begin_array();
}

void PieceEncoder::emit(std::string_view bytes) {
  sink_(size_, bytes);
  size_ += bytes.size();
}

void PieceEncoder::begin_array() {
  const ArrayInfo& array = arrays_[current_];
  bytes_left_ = array.tuples * array.components * info_of(array.number).bytes;
  const std::uint64_t blocks = (bytes_left_ + block_bytes - 1) / block_bytes;
  block_table_ = {blocks, block_bytes, bytes_left_ % block_bytes};
  offsets_[current_] = size_;
  emit(std::string((block_table_.size() + blocks) * sizeof(std::uint64_t), '\0'));
}

void PieceEncoder::append_bytes(std::string_view bytes) {
  if (bytes.size() > bytes_left_) throw std::logic_error("a VTK array was given too many values");
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, block_bytes - block_.size());
    block_ += part;
    bytes.remove_prefix(part.size());
    bytes_left_ -= part.size();
    if (block_.size() == block_bytes || bytes_left_ == 0) write_block();
  }
}

void PieceEncoder::write_block() {
  const int size = LZ4_compress_default(block_.data(), compressed_.data(), static_cast<int>(block_.size()),
                                        static_cast<int>(compressed_.size()));
  emit(std::string_view(compressed_).substr(0, size));
  block_table_.push_back(size);
  block_.clear();
  if (bytes_left_ > 0) return;
  sink_(offsets_[current_], bytes_of<std::uint64_t>(block_table_));
  if (++current_ < arrays_.size()) begin_array();
}

void PieceEncoder::require_full() const {
  if (current_ < arrays_.size()) throw std::logic_error("a VTK array was given too few values");
}

std::string piece_file_header(std::span<const ArrayInfo> arrays, std::span<const PieceInfo> pieces) {
  std::string text = opening("UnstructuredGrid") + "<UnstructuredGrid>\n";
  for (const PieceInfo& piece : pieces) {
    const auto place = [&](std::size_t i) {
      return fmt::format(" format=\"appended\" offset=\"{:018}\"", piece.offsets[i]);
    };
    text += fmt::format("<Piece NumberOfPoints=\"{}\" NumberOfCells=\"{}\">\n{}</Piece>\n", piece.points, piece.cells,
                        sections(arrays, "", place));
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
