#include "mesh/generate/box.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "mesh/check/quality.h"
#include "mesh/footprint.h"
#include "mesh/generate/box_share.h"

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

void require_room_for_box(const Box& box, const Place& place, int ranks) {
  double count = static_cast<double>(cells_of_cube(box.shape).size());
  for (const int cubes : box.cells) count *= cubes;
  Footprint footprint;
  footprint.add(box.shape, 1, std::ceil(count / ranks));
  footprint.require_room(place, "Give the box fewer cells, or use more ranks and nodes.");
}

class BoxBuilder {
 public:
  BoxBuilder(const MeshSource& source, const Communicator& communicator)
      : box_(*source.box),
        scale_(source.scale),
        dimension_(static_cast<int>(box_.cells.size())),
        cube_(cells_of_cube(box_.shape)) {
    std::copy(box_.cells.begin(), box_.cells.end(), cubes_.begin());
    share_ = share_of_grid({cubes_[0], cubes_[1], cubes_[2], static_cast<int>(cube_.size())}, communicator.rank(),
                           communicator.size());
    const Brick hull = hull_of(share_);
    Index counts{};
    for (int axis = 0; axis < 3; ++axis) {
      first_[axis] = hull.lower[axis];
      counts[axis] = hull.upper[axis] - hull.lower[axis];
      spans_[axis] = axis < dimension_ ? counts[axis] + 1 : 1;
    }
    local_vertices_.assign(spans_[0] * spans_[1] * spans_[2], -1);
    mesh_.communicator = communicator;
    mesh_.source = source.place;
    mesh_.dimension = mesh_.space_dimension = dimension_;
    for (int side = 0; side < 2 * dimension_; ++side)
      add_group(fmt::format("{}{}", "xyz"[side / 2], side % 2 == 0 ? "min" : "max"));
    add_group("boundary");
    reserve_cells();
    if (!share_.empty()) add_cubes(first_, counts);
  }

  Mesh take() { return std::move(mesh_); }

 private:
  void add_group(std::string name) {
    Group& group = mesh_.groups.emplace_back();
    group.name = std::move(name);
    group.dimension = dimension_ - 1;
  }

  /// Its local number; it is made when first met.
  std::int32_t vertex_at(int x, int y, int z) {
    std::int32_t& vertex = local_vertices_[x - first_[0] + spans_[0] * (y - first_[1] + spans_[1] * (z - first_[2]))];
    if (vertex >= 0) return vertex;
    Point point{1.0 * x / cubes_[0], 1.0 * y / cubes_[1], 1.0 * z / cubes_[2]};
    if (box_.kershaw != 1) apply_kershaw(point, box_.kershaw);
    if (box_.warp != 0) apply_warp(point, box_.warp, dimension_);
    for (int axis = 0; axis < dimension_; ++axis)
      point[axis] = scale_ * std::lerp(box_.lower[axis], box_.upper[axis], point[axis]);
    vertex = static_cast<std::int32_t>(points_.size());
    points_.push_back(point);
    mesh_.global_vertices.push_back(x + (cubes_[0] + std::int64_t{1}) * (y + (cubes_[1] + std::int64_t{1}) * z));
    return vertex;
  }

  void reserve_cells() {
    std::size_t count = 0;
    for (const Brick& brick : share_) count += brick.count();
    points_.reserve(local_vertices_.size());
    mesh_.global_vertices.reserve(local_vertices_.size());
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
    const std::int64_t cube = at[0] + cubes_[0] * (at[1] + std::int64_t{cubes_[1]} * at[2]);
    for (int piece = 0; piece < std::ssize(cube_); ++piece) {
      const auto has_it = [&](const Brick& brick) { return brick.contains({at[0], at[1], at[2], piece}); };
      if (std::none_of(share_.begin(), share_.end(), has_it)) continue;
      const std::vector<int>& corners = cube_[piece];
      for (const int corner : corners) {
        block.vertices.push_back(vertex_at(at[0] + (corner & 1), at[1] + (corner >> 1 & 1), at[2] + (corner >> 2)));
        block.coordinates.push_back(points_[block.vertices.back()]);
      }
      block.source_ids.push_back(cube * std::ssize(cube_) + piece + 1);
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
  double scale_;
  int dimension_;
  std::vector<std::vector<int>> cube_;
  Index cubes_{1, 1, 1};
  std::vector<Brick> share_;
  Index first_{};                             ///< the lowest corner of the share's hull
  std::array<std::size_t, 3> spans_{};        ///< how many vertices that has along each side
  std::vector<std::int32_t> local_vertices_;  ///< for each of them; -1 until it is met
  std::vector<Point> points_;
  Mesh mesh_;
};

}  // namespace

void check_box(const Box& box, const Place& place) {
  const int dimension = static_cast<int>(box.cells.size());
  if (dimension < 1 || dimension > 3 || *std::min_element(box.cells.begin(), box.cells.end()) < 1)
    throw input_error(place, "a box needs 1 to 3 cell counts, each at least 1", "Write, for one, cells: [8, 8, 8].");
  if (dimension_of(box.shape) != dimension || cells_of_cube(box.shape).empty())
    throw input_error(place, fmt::format("a {}D box cannot be made of '{}' cells", dimension, name_of(box.shape)),
                      "Use line in 1D, quad or tri in 2D, and hex or tet in 3D.");
  for (int axis = 0; axis < dimension; ++axis) {
    const double width = (box.upper[axis] - box.lower[axis]) / box.cells[axis];
    if (!(width > 1e-14 * std::abs(box.lower[axis]) && std::isfinite(width)))
      throw input_error(
          place, fmt::format("the box runs from {} to {} along {}", box.lower[axis], box.upper[axis], "xyz"[axis]),
          "Make each coordinate of upper greater than that of lower.");
  }
  check_kershaw(box, place);
}

Mesh make_box(const MeshSource& source, const Communicator& communicator) {
  const Box& box = *source.box;
  check_box(box, source.place);
  Mesh mesh;
  communicator.together([&] {
    require_room_for_box(box, source.place, communicator.size());
    mesh = BoxBuilder(source, communicator).take();
  });
  // A warp's determinant is 1 plus `dimension` difference quotients, each at most pi warp in size.
  const bool is_surely_valid =
      box.warp == 0 || (box.kershaw == 1 && mesh.dimension * std::numbers::pi * std::abs(box.warp) < 1);
  if (!is_surely_valid && communicator.any(first_invalid_cell(mesh).has_value()))
    throw input_error(source.place, fmt::format("a warp of {} tangles the box", box.warp), "Use a smaller warp.");
  return mesh;
}

}  // namespace lobatto
