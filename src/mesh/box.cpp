#include "mesh/box.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "mesh/footprint.h"
#include "mesh/quality.h"

namespace lobatto {
namespace {

using Index = std::array<int, 3>;

/// The cells that fill one cube of the grid, by its corners, whose bits are x, y and z. All are positively oriented.
std::vector<std::vector<int>> cells_of_cube(Shape shape) {
  switch (shape) {
    case Shape::line: return {{0, 1}};
    case Shape::triangle: return {{0, 1, 3}, {0, 3, 2}};
    case Shape::quadrilateral: return {{0, 1, 2, 3}};
    case Shape::tetrahedron:
      return {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}};
    case Shape::hexahedron: return {{0, 1, 2, 3, 4, 5, 6, 7}};
    default: return {};
  }
}

void check_kershaw(const Box& box, const Place& place) {
  if (box.kershaw == 1) return;
  if (!(box.kershaw > 0 && box.kershaw < 1))
    throw input_error(place, fmt::format("kershaw is {}", box.kershaw), "Give a number above 0 and at most 1.");
  if (box.cells.size() == 1)
    throw input_error(place, "a 1D box has no Kershaw map", "Remove kershaw, or give 2 or 3 cell counts.");
  for (std::size_t axis = 0; axis < box.cells.size(); ++axis) {
    const int multiple = axis == 0 ? 6 : 2;
    if (box.cells[axis] % multiple != 0)
      throw input_error(place, fmt::format("a Kershaw box cannot have {} cells along {}", box.cells[axis], "xyz"[axis]),
                        "Its cell count must be a multiple of 6 along x, and even along y and z.");
  }
}

void check_box(const Box& box, const Place& place) {
  const int dimension = static_cast<int>(box.cells.size());
  if (dimension < 1 || dimension > 3 || *std::min_element(box.cells.begin(), box.cells.end()) < 1)
    throw input_error(place, "a box needs 1 to 3 cell counts, each at least 1", "Write, for one, cells: [8, 8, 8].");
  if (dimension_of(box.shape) != dimension || cells_of_cube(box.shape).empty())
    throw input_error(place, fmt::format("a {}D box cannot be made of '{}' cells", dimension, name_of(box.shape)),
                      "Use line in 1D, quad or tri in 2D, and hex or tet in 3D.");
  double count = static_cast<double>(cells_of_cube(box.shape).size());
  for (int axis = 0; axis < dimension; ++axis) count *= box.cells[axis];
  Footprint footprint;
  footprint.add(box.shape, 1, count);
  footprint.require_room(place, "Give the box fewer cells, and use mesh.refine, which works after partitioning.");
  for (int axis = 0; axis < dimension; ++axis) {
    const double width = (box.upper[axis] - box.lower[axis]) / box.cells[axis];
    if (!(width > 1e-14 * std::abs(box.lower[axis]) && std::isfinite(width)))
      throw input_error(
          place, fmt::format("the box runs from {} to {} along {}", box.lower[axis], box.upper[axis], "xyz"[axis]),
          "Make each coordinate of upper greater than that of lower.");
  }
  check_kershaw(box, place);
}

void apply_kershaw(Point& point, double epsilon) {
  constexpr std::array<double, 7> theta{0, 0, 1, 0.5, 0, 1, 1};
  const int layer = std::min(static_cast<int>(6 * point[0]), 5);
  const double lean = (1 - epsilon) * (2 * std::lerp(theta[layer], theta[layer + 1], 6 * point[0] - layer) - 1);
  for (int axis = 1; axis < 3; ++axis) point[axis] += lean * std::min(point[axis], 1 - point[axis]);
}

void apply_warp(Point& point, double warp, int dimension) {
  double shift = warp;
  // The nearer side's distance makes the sine exactly 0 on both sides.
  for (int axis = 0; axis < dimension; ++axis)
    shift *= std::sin(std::numbers::pi * std::min(point[axis], 1 - point[axis]));
  for (int axis = 0; axis < dimension; ++axis) point[axis] += shift;
}

class BoxBuilder {
 public:
  explicit BoxBuilder(const MeshSource& source)
      : box_(*source.box), dimension_(static_cast<int>(box_.cells.size())), cube_(cells_of_cube(box_.shape)) {
    std::copy(box_.cells.begin(), box_.cells.end(), cubes_.begin());
    for (int axis = 0; axis < dimension_; ++axis) vertices_[axis] = cubes_[axis] + 1;
    mesh_.source = source.place;
    mesh_.dimension = mesh_.space_dimension = dimension_;
    for (int side = 0; side < 2 * dimension_; ++side)
      add_group(fmt::format("{}{}", "xyz"[side / 2], side % 2 == 0 ? "min" : "max"));
    add_group("boundary");
    place_vertices(source.scale);
    reserve_cells();
    add_cubes({0, 0, 0}, cubes_);
  }

  Mesh take() { return std::move(mesh_); }

 private:
  void add_group(std::string name) {
    Group& group = mesh_.groups.emplace_back();
    group.name = std::move(name);
    group.dimension = dimension_ - 1;
  }

  void place_vertices(double scale) {
    points_.reserve(static_cast<std::size_t>(vertices_[0]) * vertices_[1] * vertices_[2]);
    for (int z = 0; z < vertices_[2]; ++z) {
      for (int y = 0; y < vertices_[1]; ++y) {
        for (int x = 0; x < vertices_[0]; ++x) {
          Point point{1.0 * x / cubes_[0], 1.0 * y / cubes_[1], 1.0 * z / cubes_[2]};
          if (box_.kershaw != 1) apply_kershaw(point, box_.kershaw);
          if (box_.warp != 0) apply_warp(point, box_.warp, dimension_);
          for (int axis = 0; axis < dimension_; ++axis)
            point[axis] = scale * std::lerp(box_.lower[axis], box_.upper[axis], point[axis]);
          points_.push_back(point);
        }
      }
    }
    mesh_.global_vertices.resize(points_.size());
    std::iota(mesh_.global_vertices.begin(), mesh_.global_vertices.end(), 0);
  }

  void reserve_cells() {
    const std::size_t count = cube_.size() * cubes_[0] * cubes_[1] * cubes_[2];
    CellBlock& block = mesh_.blocks.emplace_back();
    block.shape = box_.shape;
    block.vertices.reserve(count * cube_[0].size());
    block.coordinates.reserve(count * cube_[0].size());
    block.source_ids.reserve(count);
    block.source_lines.resize(count);
  }

  /// Halves the longest side at a power of two, which gives Morton's order on a grid of any size.
  void add_cubes(const Index& first, const Index& counts) {
    const auto axis = std::max_element(counts.rbegin(), counts.rend()).base() - counts.begin() - 1;
    if (counts[axis] == 1) return add_cube(first);
    Index part = counts;
    part[axis] = static_cast<int>(std::bit_floor(static_cast<unsigned>(counts[axis] - 1)));
    add_cubes(first, part);
    Index second = first;
    second[axis] += part[axis];
    part[axis] = counts[axis] - part[axis];
    add_cubes(second, part);
  }

  void add_cube(const Index& at) {
    CellBlock& block = mesh_.blocks[0];
    auto id = static_cast<std::int64_t>(cube_.size()) * (at[0] + cubes_[0] * (at[1] + cubes_[1] * at[2]));
    for (const std::vector<int>& corners : cube_) {
      for (const int corner : corners) {
        const int x = at[0] + (corner & 1), y = at[1] + (corner >> 1 & 1), z = at[2] + (corner >> 2);
        block.vertices.push_back(x + vertices_[0] * (y + vertices_[1] * z));
        block.coordinates.push_back(points_[block.vertices.back()]);
      }
      block.source_ids.push_back(++id);
      bool is_outer = false;
      for (int axis = 0; axis < dimension_; ++axis) is_outer |= at[axis] == 0 || at[axis] == cubes_[axis] - 1;
      if (is_outer) add_outer_faces(at, corners, block.count);
      ++block.count;
    }
  }

  void add_outer_faces(const Index& at, const std::vector<int>& corners, int cell) {
    const std::vector<SubEntity>& faces = reference_cell(box_.shape).entities[dimension_ - 1];
    for (int face = 0; face < static_cast<int>(faces.size()); ++face) {
      for (int side = 0; side < 2 * dimension_; ++side) {
        const int axis = side / 2;
        const auto is_on_side = [&](int vertex) {
          return at[axis] + (corners[vertex] >> axis & 1) == side % 2 * cubes_[axis];
        };
        if (!std::all_of(faces[face].vertices.begin(), faces[face].vertices.end(), is_on_side)) continue;
        mesh_.groups[side].members.push_back({0, cell, face});
        mesh_.groups.back().members.push_back({0, cell, face});
      }
    }
  }

  Box box_;
  int dimension_;
  std::vector<std::vector<int>> cube_;
  Index cubes_{1, 1, 1};
  Index vertices_{1, 1, 1};
  std::vector<Point> points_;
  Mesh mesh_;
};

}  // namespace

Mesh make_box(const MeshSource& source) {
  const Box& box = *source.box;
  check_box(box, source.place);
  Mesh mesh = BoxBuilder(source).take();
  // A warp's determinant is 1 plus `dimension` difference quotients, each at most pi warp in size.
  const bool is_surely_valid =
      box.warp == 0 || (box.kershaw == 1 && mesh.dimension * std::numbers::pi * std::abs(box.warp) < 1);
  if (!is_surely_valid && first_invalid_cell(mesh))
    throw input_error(source.place, fmt::format("a warp of {} tangles the box", box.warp), "Use a smaller warp.");
  return mesh;
}

}  // namespace lobatto
