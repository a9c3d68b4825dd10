#include "io/vtk/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "io/vtk/cell_layout.h"
#include "io/vtk/piece_decoder.h"

namespace lobatto::vtk {
namespace {

namespace fs = std::filesystem;

/// The text from each tag of this name up to the next one.
std::vector<std::string_view> elements_named(std::string_view text, std::string_view name) {
  const std::string opening = fmt::format("<{} ", name);
  std::vector<std::string_view> elements;
  for (std::size_t at = text.find(opening); at != std::string_view::npos;) {
    const std::size_t start = std::exchange(at, text.find(opening, at + 1));
    elements.push_back(text.substr(start, at - start));
  }
  return elements;
}

std::string_view attribute(const StoredFile& file, std::string_view element, std::string_view name) {
  const std::string opening = fmt::format(" {}=\"", name);
  const std::size_t at = element.find(opening);
  file.require(at != std::string_view::npos);
  element.remove_prefix(at + opening.size());
  return element.substr(0, element.find('"'));
}

std::int64_t count_attribute(const StoredFile& file, std::string_view element, std::string_view name) {
  const std::string_view text = attribute(file, element, name);
  std::int64_t count = -1;
  std::from_chars(text.data(), text.data() + text.size(), count);
  file.require(count >= 0 && count < std::int64_t{1} << 48);
  return count;
}

/// One rank's cells of the run that wrote the files, and where its arrays start in their file.
struct StoredPiece {
  int file = 0;
  std::int64_t points = 0, cells = 0;
  std::uint64_t positions = 0, connectivity = 0, offsets = 0, types = 0, field = 0;
};

std::vector<StoredPiece> pieces_of(const FileIndex& index, const std::string& field) {
  constexpr std::string_view end_of_header = "<AppendedData encoding=\"raw\">\n_";
  std::vector<StoredPiece> pieces;
  for (int number = 0; number < std::ssize(index.files); ++number) {
    const StoredFile file(index.files[number]);
    const std::string_view header = file.text().substr(0, file.text().find(end_of_header));
    file.require(header.size() < file.text().size() && file.text().ends_with(piece_file_ending) &&
                 attribute(file, header, "compressor") == "vtkLZ4DataCompressor");
    for (const std::string_view piece : elements_named(header, "Piece")) {
      const std::vector<std::string_view> arrays = elements_named(piece, "DataArray");
      const auto start_of = [&](std::string_view name) -> std::uint64_t {
        const auto array =
            std::ranges::find_if(arrays, [&](std::string_view one) { return attribute(file, one, "Name") == name; });
        file.require(array != arrays.end());
        return header.size() + end_of_header.size() + count_attribute(file, *array, "offset");
      };
      pieces.push_back({number, count_attribute(file, piece, "NumberOfPoints"),
                        count_attribute(file, piece, "NumberOfCells"), start_of("Points"), start_of("connectivity"),
                        start_of("offsets"), start_of("types"), start_of(field)});
    }
  }
  return pieces;
}

constexpr std::array stored_shapes{Shape::line,       Shape::triangle, Shape::quadrilateral, Shape::tetrahedron,
                                   Shape::hexahedron, Shape::prism,    Shape::pyramid};

/// Collects the cells of any pieces by their shape.
class CellCollector {
 public:
  CellCollector(const ArrayInfo& field, const Scalar& scalar) : components_(field.components), scalar_(&scalar) {
    for (const Shape shape : stored_shapes) kinds_.push_back({{shape}, cell_layout(shape, 1)});
  }

  /// Adds the piece's cells `first` up to `end`. Its very first cell has the number `numbered_from`.
  void add(const StoredFile& file, const StoredPiece& piece, std::int64_t first, std::int64_t end,
           std::int64_t numbered_from) {
    std::vector<std::int64_t> starts =
        file.entries<std::int64_t>(piece.offsets, std::max<std::int64_t>(first - 1, 0), end);
    if (first == 0) starts.insert(starts.begin(), 0);
    file.require(std::ranges::is_sorted(starts));
    const auto types = file.entries<std::uint8_t>(piece.types, first, end);
    const auto connectivity = file.entries<std::int32_t>(piece.connectivity, starts.front(), starts.back());
    const auto points_of = [&](std::int64_t cell) {
      return std::span(connectivity).subspan(starts[cell] - starts.front(), starts[cell + 1] - starts[cell]);
    };
    std::vector<std::vector<std::int64_t>> of_kind(kinds_.size());
    for (std::int64_t cell = 0; cell < end - first; ++cell)
      of_kind[kind_of(file, types[cell], points_of(cell))].push_back(cell);

    const auto extremes = std::ranges::minmax(connectivity);
    const std::int64_t lowest = extremes.min, past = extremes.max + std::int64_t{1};
    file.require(past <= piece.points);
    const auto coordinates = file.entries<double>(piece.positions, 3 * lowest, 3 * past);
    const auto field = file.entries<double>(piece.field, components_ * lowest, components_ * past);
    file.require(std::ranges::all_of(coordinates, [](double x) { return std::abs(x) < 1e100; }));

    for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
      StoredCells& cells = kinds_[kind].cells;
      const CellLayout& layout = kinds_[kind].layout;
      const std::size_t before = cells.numbers.size(), width = layout.points.size();
      for (const std::int64_t cell : of_kind[kind]) cells.numbers.push_back(numbered_from + first + cell);
      lengthen(cells.positions, cells.numbers.size() * width);
      lengthen(cells.values, cells.numbers.size() * width);
      for_each_index(std::ssize(of_kind[kind]), 512, [&](std::int64_t i) {
        const std::span<const std::int32_t> points = points_of(of_kind[kind][i]);
        for (std::size_t k = 0; k < points.size(); ++k) {
          const std::size_t from = points[k] - lowest, to = (before + i) * width + layout.connectivity[k];
          std::copy_n(&coordinates[3 * from], 3, cells.positions[to].begin());
          cells.values[to] = (*scalar_)(std::span(field).subspan(from * components_, components_));
        }
      });
    }
  }

  /// Collective.
  std::vector<StoredCells> take(const Communicator& communicator) {
    std::vector<StoredCells> found;
    for (Kind& kind : kinds_)
      if ((kind.cells.order = communicator.max(kind.cells.order)) > 0) found.push_back(std::move(kind.cells));
    return found;
  }

 private:
  struct Kind {
    StoredCells cells;
    CellLayout layout;
  };

  template <class T>
  static void lengthen(std::vector<T>& values, std::size_t size) {
    if (values.empty()) values = unfilled_vector<T>(size);
    values.resize(size);
  }

  /// The first cell of a shape sets the order of them all.
  std::size_t kind_of(const StoredFile& file, std::uint8_t type, std::span<const std::int32_t> points) {
    auto kind = std::ranges::find(kinds_, type, [](const Kind& one) { return one.layout.type; });
    file.require(kind != kinds_.end());
    if (kind->cells.shape == Shape::hexahedron && points.size() >= 8 && points[4] == points[5]) kind = kinds_.end() - 1;
    for (int& order = kind->cells.order; order == 0 || kind->layout.connectivity.size() < points.size();) {
      file.require(kind->cells.numbers.empty() && order < 12);
      kind->layout = cell_layout(kind->cells.shape, ++order);
    }
    file.require(kind->layout.connectivity.size() == points.size());
    return kind - kinds_.begin();
  }

  int components_;
  const Scalar* scalar_;
  std::vector<Kind> kinds_;  ///< as in stored_shapes
};

}  // namespace

FileIndex read_index(const fs::path& pvtu) {
  const StoredFile file(pvtu);
  FileIndex index;
  for (const std::string_view array : elements_named(file.text(), "PDataArray")) {
    const std::string name(attribute(file, array, "Name"));
    const std::int64_t components = count_attribute(file, array, "NumberOfComponents");
    file.require(components == 1 || components == 3 || components == 6);
    if (name != "Points" && attribute(file, array, "type") == "Float64")
      index.fields.push_back({Section::point_data, name, Number::float64, static_cast<int>(components)});
  }
  for (const std::string_view piece : elements_named(file.text(), "Piece"))
    index.files.push_back(pvtu.parent_path() / attribute(file, piece, "Source"));
  file.require(!index.files.empty() && file.text().ends_with("</VTKFile>\n"));
  return index;
}

fs::path last_frame(const fs::path& pvd) {
  const StoredFile file(pvd);
  const std::vector<std::string_view> frames = elements_named(file.text(), "DataSet");
  file.require(!frames.empty() && file.text().ends_with("</VTKFile>\n"));
  return pvd.parent_path() / attribute(file, frames.back(), "file");
}

std::vector<StoredCells> read_cells(const FileIndex& index, const ArrayInfo& field, const Scalar& scalar,
                                    const Communicator& communicator) {
  std::vector<StoredPiece> pieces;
  communicator.together([&] {
    if (communicator.is_root()) pieces = pieces_of(index, field.name);
  });
  communicator.broadcast(pieces);
  std::int64_t total = 0;
  for (const StoredPiece& piece : pieces) total += piece.cells;
  const std::int64_t share = total / communicator.size() + 1, first = share * communicator.rank();

  CellCollector collector(field, scalar);
  communicator.together([&] {
    std::int64_t before = 0;
    for (const StoredPiece& piece : pieces) {
      const std::int64_t from = std::max<std::int64_t>(first - before, 0);
      const std::int64_t to = std::min(first + share - before, piece.cells);
      if (from < to) collector.add(StoredFile(index.files[piece.file]), piece, from, to, before);
      before += piece.cells;
    }
    if (total == 0) StoredFile(index.files.front()).require(false);
  });
  return collector.take(communicator);
}

}  // namespace lobatto::vtk
