#include "mesh/check/quality.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <tuple>

#include "base/large_vector.h"
#include "mesh/geometry/affine_fit.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

bool is_in_cell(Shape shape, int x, int y, int z, int steps) {
  switch (shape) {
    case Shape::triangle:
    case Shape::prism: return x + y <= steps;
    case Shape::tetrahedron: return x + y + z <= steps;
    case Shape::pyramid: return std::max(x, y) + z <= steps && z < steps;  // the apex has no one Jacobian
    default: return true;
  }
}

/// The geometry at the centre, and then on a lattice with this many steps along an edge.
GeometryMap sampled(const CellBlock& block, int steps) {
  const int dimension = dimension_of(block.shape);
  std::vector<Point> points{reference_centre(block.shape)};
  const bool is_affine =
      block.order == 1 && reference_cell(block.shape).vertices.size() == static_cast<std::size_t>(dimension) + 1;
  const double step = 1.0 / steps;
  for (int z = 0; !is_affine && z <= (dimension > 2 ? steps : 0); ++z)
    for (int y = 0; y <= (dimension > 1 ? steps : 0); ++y)
      for (int x = 0; x <= steps; ++x)
        if (is_in_cell(block.shape, x, y, z, steps)) points.push_back({x * step, y * step, z * step});
  return {block.shape, block.order, points};
}

/// The determinant; on a surface or curve, the density times the cosine of the turn from the cell's centre.
double signed_density(const Jacobian& at, const Jacobian& centre, int space_dimension) {
  if (at.dimension == space_dimension) return at.determinant();
  const auto spanned = [](const Jacobian& jacobian) {
    return jacobian.dimension == 2 ? cross(jacobian.tangents[0], jacobian.tangents[1]) : jacobian.tangents[0];
  };
  return dot(spanned(at), spanned(centre)) / centre.density();
}

/// How far the rounding of a cell's coordinates can move its Jacobian determinant.
double determinant_noise(std::span<const Point> nodes, const Jacobian& centre) {
  const auto& [a, b, c] = centre.tangents;
  const double rounding =
      8 * std::numeric_limits<double>::epsilon() * (length_of(nodes.front()) + length_of(nodes.back()));
  if (centre.dimension == 1) return rounding;
  if (centre.dimension == 2) return rounding * (length_of(a) + length_of(b));
  return rounding * (length_of(cross(a, b)) + length_of(cross(b, c)) + length_of(cross(c, a)));
}

struct DensityRange {
  double least = 0;
  double greatest = 0;
  double noise = 0;
};

DensityRange density_range(const GeometryMap& map, std::span<const Point> nodes, int space_dimension) {
  const Jacobian centre = map.jacobian(nodes, 0);
  const double at_centre = centre.dimension == space_dimension ? centre.determinant() : centre.density();
  DensityRange range{at_centre, at_centre, determinant_noise(nodes, centre)};
  for (int point = 1; point < map.size(); ++point) {
    const double density = signed_density(map.jacobian(nodes, point), centre, space_dimension);
    range.least = std::min(range.least, density);
    range.greatest = std::max(range.greatest, density);
  }
  return range;
}

/// Whether the cell is affine and far from flat, so that no sample of its Jacobian could fail.
bool is_plainly_valid(const AffineFit& affine, std::span<const Point> nodes, int space_dimension) {
  const std::optional<Jacobian> jacobian = affine(nodes);
  if (!jacobian || jacobian->dimension != space_dimension) return false;
  double box = 1;
  for (int axis = 0; axis < space_dimension; ++axis) box *= length_of(jacobian->tangents[axis]);
  const double determinant = jacobian->determinant();
  return determinant > 1e-5 * box && determinant > 2 * determinant_noise(nodes, *jacobian);
}

/// Reflects the values at an element's nodes in a mirror that maps the reference cell onto itself.
template <class T>
class Mirror {
 public:
  explicit Mirror(const Element& element) {
    for (const Point& node : element.nodes())
      images_.push_back(
          node_at(element, element.shape() == Shape::line ? Point{1 - node[0]} : Point{node[1], node[0], node[2]}));
  }

  void apply(std::vector<T>& table, int cell) const {
    T* values = &table[images_.size() * cell];
    for (int node = 0; node < static_cast<int>(images_.size()); ++node)
      if (node < images_[node]) std::swap(values[node], values[images_[node]]);
  }

 private:
  std::vector<int> images_;
};

/// The edges of the ideal cell that leave its first vertex: a lower triangular matrix.
std::array<Point, 3> ideal_tangents(Shape shape) {
  const Point slanted{0.5, std::sqrt(0.75), 0};
  switch (shape) {
    case Shape::triangle:
    case Shape::prism: return {Point{1, 0, 0}, slanted, {0, 0, 1}};
    case Shape::tetrahedron: return {Point{1, 0, 0}, slanted, {0.5, std::sqrt(1.0 / 12), std::sqrt(2.0 / 3)}};
    case Shape::pyramid: return {Point{1, 0, 0}, {0, 1, 0}, {0.5, 0.5, std::sqrt(0.5)}};
    default: return {Point{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  }
}

double mean_ratio(Jacobian jacobian, const std::array<Point, 3>& ideal) {
  double squares = 0;
  for (int row = 0; row < jacobian.dimension; ++row) {
    Point& tangent = jacobian.tangents[row];
    for (int axis = 0; axis < 3; ++axis) {
      for (int earlier = 0; earlier < row; ++earlier)
        tangent[axis] -= ideal[row][earlier] * jacobian.tangents[earlier][axis];
      tangent[axis] /= ideal[row][row];
    }
    squares += dot(tangent, tangent);
  }
  return jacobian.dimension * std::pow(jacobian.density(), 2.0 / jacobian.dimension) / squares;
}

}  // namespace

void orient_cells(Mesh& mesh) {
  if (mesh.dimension != mesh.space_dimension) return;
  for (CellBlock& block : mesh.blocks) {
    const GeometryMap centre(block.shape, block.order, std::vector<Point>{reference_centre(block.shape)});
    const Mirror<std::int32_t> vertices(lagrange_element(block.shape, 1));
    const Mirror<Point> nodes(lagrange_element(block.shape, block.order));
    const auto is_inside_out = [&](int cell) {
      return !(centre.jacobian(block.coordinates_of(cell), 0).determinant() >= 0);
    };
    for_each_index(block.count, 4096, [&](std::int64_t index) {
      const auto cell = static_cast<int>(index);
      if (!is_inside_out(cell)) return;
      vertices.apply(block.vertices, cell);
      nodes.apply(block.coordinates, cell);
    });
  }
}

std::vector<InvalidCell> distorted_cells(const Mesh& mesh, double share) {
  constexpr int most_steps = 16;
  std::vector<InvalidCell> found;
  for (int b = 0; b < static_cast<int>(mesh.blocks.size()); ++b) {
    const CellBlock& block = mesh.blocks[b];
    const GeometryMap coarse = sampled(block, block.order);
    const AffineFit affine(block.shape, block.order);
    std::optional<GeometryMap> fine;
    std::once_flag has_fine;
    const auto check = [&](std::int64_t cell, std::vector<InvalidCell>& invalid) {
      const std::span<const Point> nodes = block.coordinates_of(static_cast<int>(cell));
      if (is_plainly_valid(affine, nodes, mesh.space_dimension)) return;
      DensityRange range = density_range(coarse, nodes, mesh.space_dimension);
      if (range.least < 0.5 * range.greatest && range.least >= -range.noise) {
        std::call_once(has_fine, [&] { fine = sampled(block, std::min(4 * block.order, most_steps)); });
        range.least = std::min(range.least, density_range(*fine, nodes, mesh.space_dimension).least);
      }
      if (range.least > range.noise + share * range.greatest && std::isfinite(range.greatest)) return;
      invalid.push_back({{b, static_cast<int>(cell)}, range.least < -range.noise});
    };
    for (const InvalidCell& invalid : collected<InvalidCell>(block.count, 1024, check)) found.push_back(invalid);
  }
  return found;
}

std::optional<InvalidCell> first_invalid_cell(const Mesh& mesh) {
  std::optional<InvalidCell> first;
  const auto id_of = [&](const InvalidCell& one) { return mesh.blocks[one.cell.block].source_ids[one.cell.cell]; };
  for (const InvalidCell& invalid : distorted_cells(mesh, 0))
    if (!first || id_of(invalid) <= id_of(*first)) first = invalid;
  return first;
}

WorstCell worst_cell(const Mesh& mesh) {
  WorstCell worst{.quality = 2};
  for (const CellBlock& block : mesh.blocks) {
    const GeometryMap map = sampled(block, block.order);
    const std::array<Point, 3> ideal = ideal_tangents(block.shape);
    const auto qualities = tabulated<double>(block.count, 1024, [&](std::int64_t cell) {
      const auto nodes = block.coordinates_of(static_cast<int>(cell));
      double quality = 1;
      for (int point = 0; point < map.size(); ++point)
        quality = std::min(quality, mean_ratio(map.jacobian(nodes, point), ideal));
      return quality;
    });
    for (int cell = 0; cell < block.count; ++cell) {
      const auto nodes = block.coordinates_of(cell);
      const double quality = qualities[cell];
      if (std::tie(quality, block.source_ids[cell]) < std::tie(worst.quality, worst.source_id))
        worst = {quality, block.shape, block.source_ids[cell], block.source_lines[cell], map.position(nodes, 0)};
    }
  }
  // Ties go to the first cell in the file, so that the answer does not depend on the partition.
  const Communicator& ranks = mesh.communicator;
  constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
  const std::int64_t candidate = worst.quality == ranks.min(worst.quality) ? worst.source_id : none;
  ranks.broadcast(worst, ranks.min(candidate == ranks.min(candidate) ? ranks.rank() : ranks.size()));
  return worst;
}

}  // namespace lobatto
