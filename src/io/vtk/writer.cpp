#include "io/vtk/writer.h"

#include <algorithm>
#include <optional>

#include "io/vtk/shared_file.h"
#include "mesh/geometry/geometry.h"

namespace lobatto::vtk {
namespace {

/// In the order in which they are written.
std::vector<ArrayInfo> arrays_of(const Mesh& mesh, const PiecePoints& points, std::span<const PointField> fields) {
  std::int64_t corners = 0;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    corners += mesh.blocks[block].count * std::ssize(points.layout(block).connectivity);
  const std::int64_t cells = local_cell_count(mesh);
  std::vector<ArrayInfo> arrays{{Section::points, "Points", Number::float64, 3, points.count()},
                                {Section::cells, "connectivity", Number::int32, 1, corners},
                                {Section::cells, "offsets", Number::int64, 1, cells},
                                {Section::cells, "types", Number::uint8, 1, cells},
                                {Section::cell_data, "material", Number::int32, 1, cells}};
  for (const PointField& field : fields)
    arrays.push_back({Section::point_data, field.name, Number::float64, field.components, points.count()});
  return arrays;
}

template <class Visit>
void for_each_cell(const Mesh& mesh, Visit visit) {
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) visit(block, cell);
}

void write_cells(PieceEncoder& file, const Mesh& mesh, const PiecePoints& points,
                 std::span<const std::vector<int>> materials) {
  std::vector<std::int32_t> corners;
  for_each_cell(mesh, [&](int block, int cell) {
    const std::vector<int>& order = points.layout(block).connectivity;
    const std::span<const std::int32_t> numbers = points.of_cell(block, cell);
    corners.resize(order.size());
    std::transform(order.begin(), order.end(), corners.begin(), [&](int point) { return numbers[point]; });
    file.append<std::int32_t>(corners);
  });
  std::int64_t end = 0;
  for_each_cell(mesh, [&](int block, int) {
    end += std::ssize(points.layout(block).connectivity);
    file.append<std::int64_t>({&end, 1});
  });
  for_each_cell(mesh, [&](int block, int) { file.append<std::uint8_t>({&points.layout(block).type, 1}); });
  for (const std::vector<int>& numbers : materials) file.append<std::int32_t>(numbers);
}

/// A rank without cells keeps in step.
void write_piece(SharedFile& file, const Mesh& mesh, const PiecePoints& points,
                 std::span<const std::vector<int>> materials, std::span<const PointField> fields) {
  const auto write = [&](const std::function<void()>& work) {
    mesh.communicator.together([&] {
      if (points.count() > 0) work();
    });
  };
  const auto append = [&](std::span<const double> values) { file.piece().append(values); };
  write([&] {
    points.stream(position_sampler(mesh), 3, append);
    write_cells(file.piece(), mesh, points, materials);
  });
  for (const PointField& field : fields) {
    if (field.continuous) {
      write([&] { points.stream(field.sampler, field.components, append); });
    } else {
      const std::vector<double> means = points.average(field.sampler, field.components);
      write([&] { append(means); });
    }
  }
}

}  // namespace

std::vector<std::string> write_fields(const std::filesystem::path& folder, const std::string& name, const Space& space,
                                      std::span<const std::vector<int>> materials,
                                      std::span<const std::vector<int>> regions, std::span<const PointField> fields) {
  const Mesh& mesh = *space.mesh;
  const Communicator& communicator = mesh.communicator;
  int order = space.degree;
  for (const CellBlock& block : mesh.blocks) order = std::max(order, block.order);
  const Space richer = order > space.degree ? make_space(mesh, order) : Space();

  const bool has_jumps = std::any_of(fields.begin(), fields.end(), [](const auto& field) { return !field.continuous; });
  std::optional<PiecePoints> points;
  communicator.together(
      [&] { points.emplace(order > space.degree ? richer : space, has_jumps ? regions : regions.first(0)); });

  SharedFile file(folder, name, points->count(), local_cell_count(mesh), arrays_of(mesh, *points, fields),
                  communicator);
  write_piece(file, mesh, *points, materials, fields);
  std::vector<std::string> files = file.close();
  communicator.together([&] {
    if (!communicator.is_root()) return;
    write_file(folder / (name + ".pvtu"), index_text(arrays_of(mesh, *points, fields), files));
    files.push_back(name + ".pvtu");
  });
  return files;
}

}  // namespace lobatto::vtk
