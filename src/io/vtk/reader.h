// Reads back the files of vtk::FieldWriter. It is no reader of VTK's files in general.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "base/point.h"
#include "basis/shape.h"
#include "io/vtk/xml_files.h"

namespace lobatto::vtk {

/// What a .pvtu file lists.
struct FileIndex {
  std::vector<ArrayInfo> fields;
  std::vector<std::filesystem::path> files;
};

/// These throw an input Error if the file is missing or damaged.
FileIndex read_index(const std::filesystem::path& pvtu);
/// The .pvtu file of the last frame of a series.
std::filesystem::path last_frame(const std::filesystem::path& pvd);

/// This rank's cells of one shape, with a scalar field on them.
struct StoredCells {
  Shape shape = Shape::point;
  int order = 0;
  std::vector<std::int64_t> numbers{};  ///< [cell]: its place among the cells of all the files
  std::vector<Point> positions{};       ///< [cell][point of cell_layout(shape, order)]
  std::vector<double> values{};         ///< likewise
};

/// Makes one number of a field's components at a point. Threads call it at once.
using Scalar = std::function<double(std::span<const double> components)>;

/// Each rank reads an even share of the cells. All get the same shapes, in the same order. Collective, and throws on
/// every rank.
std::vector<StoredCells> read_cells(const FileIndex& index, const ArrayInfo& field, const Scalar& scalar,
                                    const Communicator& communicator);

}  // namespace lobatto::vtk
