#include "scrambled_mesh.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "mesh/geometry/vectors.h"

namespace lobatto::test {
namespace {

struct Cell {
  Shape shape;
  std::vector<Point> corners;
  int rank = 0;
};

/// Corners 0 to 7 are the unit cube's, and 8 is its middle.
using Pattern = std::vector<std::pair<Shape, std::vector<int>>>;

Pattern pattern_of(Shape shape) {
  Pattern pattern;
  const auto all = [&](const std::vector<std::vector<int>>& cells) {
    for (const auto& cell : cells) pattern.emplace_back(shape, cell);
    return pattern;
  };
  switch (shape) {
    case Shape::line: return all({{0, 1}});
    case Shape::triangle: return all({{0, 1, 3}, {0, 3, 2}});
    case Shape::quadrilateral: return all({{0, 1, 2, 3}});
    case Shape::tetrahedron:
      return all({{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}});
    case Shape::prism: return all({{0, 1, 3, 4, 5, 7}, {0, 3, 2, 4, 7, 6}});
    case Shape::pyramid:
      return all(
          {{0, 2, 4, 6, 8}, {1, 3, 5, 7, 8}, {0, 1, 4, 5, 8}, {2, 3, 6, 7, 8}, {0, 1, 2, 3, 8}, {4, 5, 6, 7, 8}});
    default: return all({{0, 1, 2, 3, 4, 5, 6, 7}});
  }
}

/// Squares on its sides, and triangles that match the prisms' below and above.
Pattern pyramids_and_tetrahedra() {
  Pattern pattern = pattern_of(Shape::pyramid);
  pattern.resize(4);
  for (const int z : {0, 4})
    for (const int corner : {1, 2}) pattern.push_back({Shape::tetrahedron, {z, z + corner, z + 3, 8}});
  return pattern;
}

Pattern pattern_at(const Grid& grid, int x, int y, int z) {
  if (grid.shapes.size() < 4) return pattern_of(grid.shapes[(x + y) % grid.shapes.size()]);
  if ((x + y) % 2 == 0) return pattern_of(z % 2 == 0 ? Shape::hexahedron : Shape::pyramid);
  return z % 2 == 0 ? pattern_of(Shape::prism) : pyramids_and_tetrahedra();
}

std::vector<Cell> cells_of(const Grid& grid) {
  std::vector<Point> places = reference_cell(Shape::hexahedron).vertices;
  places.push_back({0.5, 0.5, 0.5});
  std::vector<Cell> cells;
  for (int cube = 0; cube < grid.size[0] * grid.size[1] * grid.size[2]; ++cube) {
    const int x = cube % grid.size[0];
    const int y = cube / grid.size[0] % grid.size[1];
    const int z = cube / grid.size[0] / grid.size[1];
    for (const auto& [shape, corners] : pattern_at(grid, x, y, z)) {
      Cell& cell = cells.emplace_back(Cell{shape, {}});
      for (const int at : corners) cell.corners.push_back({x + places[at][0], y + places[at][1], z + places[at][2]});
    }
  }
  return cells;
}

/// Any order of the corners that takes edges to edges, mirror images included.
void turn(Cell& cell, std::mt19937& random) {
  const std::vector<SubEntity>& edges = reference_cell(cell.shape).entities[1];
  std::vector<int> order(cell.corners.size());
  std::iota(order.begin(), order.end(), 0);
  const auto stays_an_edge = [&](const SubEntity& edge) {
    const std::pair<int, int> ends = std::minmax(order[edge.vertices[0]], order[edge.vertices[1]]);
    return std::any_of(edges.begin(), edges.end(),
                       [&](const SubEntity& other) { return std::pair(other.vertices[0], other.vertices[1]) == ends; });
  };
  do std::shuffle(order.begin(), order.end(), random);
  while (!std::all_of(edges.begin(), edges.end(), stays_an_edge));
  const std::vector<Point> corners = cell.corners;
  for (std::size_t i = 0; i < order.size(); ++i) cell.corners[i] = corners[order[i]];
}

bool is_mirrored_cube(const Cell& cell) {
  const auto edge = [&](int corner) { return plus_scaled(cell.corners[corner], -1, cell.corners[0]); };
  return cell.shape == Shape::hexahedron && dot(edge(1), cross(edge(2), edge(4))) < 0;
}

/// Gives the same aliases to the entities that the periods carry onto each other.
class Aliases {
 public:
  explicit Aliases(const Grid& grid) : grid_(grid) {}

  /// False if the entity is on no periodic side.
  bool find(std::vector<Point> corners, std::array<std::int64_t, 4>& aliases) {
    const bool periodic = std::any_of(grid_.periods.begin(), grid_.periods.end(), [&](const Period& period) {
      return lies_on(corners, period, false) || lies_on(corners, period, true);
    });
    if (!periodic) return false;
    for (const Period& period : grid_.periods)
      if (lies_on(corners, period, false))
        for (Point& corner : corners) corner = image(corner, period);
    const std::set<Point> entity(corners.begin(), corners.end());
    for (std::size_t i = 0; i < corners.size(); ++i)
      aliases[i] =
          numbers_.try_emplace({entity, corners[i]}, PeriodicEntity::first_alias + numbers_.size()).first->second;
    return true;
  }

 private:
  static Point image(const Point& p, const Period& period) {
    if (period.quarter_turn) return {p[1], p[0], p[2]};
    return {p[0] + period.shift[0], p[1] + period.shift[1], p[2] + period.shift[2]};
  }

  static bool lies_on(const std::vector<Point>& corners, const Period& period, bool partner_side) {
    return std::all_of(corners.begin(), corners.end(), [&](const Point& p) {
      if (period.quarter_turn) return p[partner_side ? 0 : 1] == 0;
      const auto axis = std::max_element(period.shift.begin(), period.shift.end()) - period.shift.begin();
      return p[axis] == (partner_side ? period.shift[axis] : 0);
    });
  }

  const Grid& grid_;
  std::map<std::pair<std::set<Point>, Point>, std::int64_t> numbers_;
};

/// For cell 0 of block 0.
std::vector<PeriodicEntity> periodic_entities(const Cell& cell, Aliases& aliases) {
  std::vector<PeriodicEntity> found;
  for (int dimension = 0; dimension < dimension_of(cell.shape); ++dimension) {
    int index = 0;
    for (const SubEntity& entity : reference_cell(cell.shape).entities[dimension]) {
      std::vector<Point> corners;
      for (const int corner : entity.vertices) corners.push_back(cell.corners[corner]);
      PeriodicEntity periodic{dimension, {0, 0, index++}};
      if (aliases.find(corners, periodic.aliases)) found.push_back(periodic);
    }
  }
  return found;
}

struct Vertex {
  std::set<int> ranks;
  std::int32_t local = -1;
};

/// Fills mesh.global_vertices too.
std::map<Point, Vertex> number_vertices(const std::vector<Cell>& cells, Mesh& mesh, std::mt19937& random) {
  std::map<Point, Vertex> vertices;
  for (const Cell& cell : cells)
    for (const Point& corner : cell.corners) vertices[corner].ranks.insert(cell.rank);
  std::vector<std::pair<Vertex*, std::int64_t>> own;
  for (auto& entry : vertices) {
    const std::int64_t global = (static_cast<std::int64_t>(random()) << 20) + (random() >> 12);
    if (entry.second.ranks.contains(mesh.communicator.rank())) own.emplace_back(&entry.second, global);
  }
  std::shuffle(own.begin(), own.end(), std::mt19937(mesh.communicator.rank()));
  for (const auto& [vertex, global] : own) {
    vertex->local = static_cast<std::int32_t>(mesh.global_vertices.size());
    mesh.global_vertices.push_back(global);
  }
  return vertices;
}

void add_cell(Mesh& mesh, const Cell& cell, const std::map<Point, Vertex>& vertices,
              const std::vector<PeriodicEntity>& periodic, bool on_partition_boundary) {
  const auto block = std::find_if(mesh.blocks.begin(), mesh.blocks.end(),
                                  [&](const CellBlock& candidate) { return candidate.shape == cell.shape; });
  for (const Point& corner : cell.corners) {
    block->vertices.push_back(vertices.at(corner).local);
    block->coordinates.push_back(corner);
  }
  for (const PeriodicEntity& entry : periodic)
    mesh.periodic.emplace_back(entry).entity = {static_cast<int>(block - mesh.blocks.begin()), block->count,
                                                entry.entity.index};
  ++block->count;
  if (on_partition_boundary) ++block->partition_boundary_count;
}

}  // namespace

Grid mixed_grid() { return {{2, 2, 2}, {Shape::hexahedron, Shape::prism, Shape::pyramid, Shape::tetrahedron}}; }

Mesh scrambled_mesh(const Grid& grid, int ranks, unsigned seed) {
  Mesh mesh;
  mesh.communicator = Communicator::world();
  mesh.dimension = mesh.space_dimension = dimension_of(grid.shapes[0]);
  for (const Shape shape : grid.shapes) mesh.blocks.emplace_back().shape = shape;

  std::mt19937 random(seed);
  std::vector<Cell> cells = cells_of(grid);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    do turn(cells[i], random);
    while (!grid.mirrors_cubes && is_mirrored_cube(cells[i]));
    // Odd seeds deal in runs, which leaves cells off the partition boundary.
    cells[i].rank = static_cast<int>(seed % 2 == 0 ? random() % ranks : i * ranks / cells.size());
  }
  const std::map<Point, Vertex> vertices = number_vertices(cells, mesh, random);
  Aliases aliases(grid);
  for (const bool on_partition_boundary : {true, false}) {
    for (const Cell& cell : cells) {
      const std::vector<PeriodicEntity> periodic = periodic_entities(cell, aliases);
      const bool shared = std::any_of(cell.corners.begin(), cell.corners.end(),
                                      [&](const Point& corner) { return vertices.at(corner).ranks.size() > 1; });
      if (cell.rank == mesh.communicator.rank() && on_partition_boundary == (shared || !periodic.empty()))
        add_cell(mesh, cell, vertices, periodic, on_partition_boundary);
    }
  }
  return mesh;
}

}  // namespace lobatto::test
