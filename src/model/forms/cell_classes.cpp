#include "model/forms/cell_classes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/large_vector.h"
#include "basis/element.h"
#include "kernels/frame.h"
#include "mesh/geometry/affine_fit.h"
#include "model/forms/patch.h"
#include "space/set_up_cache.h"

namespace lobatto {
namespace {

using Vector = kernels::Vector3<double>;

/// The multilinear map through a cell's vertices. Bit d of an index says whether the term has reference coordinate d.
struct Multilinear {
  std::array<Vector, 8> terms{};

  Vector at(const Point& reference) const {
    Vector position{};
    for (int term = 1; term < 8; ++term) {
      double monomial = 1;
      for (int d = 0; d < 3; ++d) monomial *= (term >> d & 1) != 0 ? reference[d] : 1;
      for (int i = 0; i < 3; ++i) position[i] += monomial * terms[term][i];
    }
    return position;
  }
  std::array<Vector, 3> tangents() const { return {terms[1], terms[2], terms[4]}; }
};

/// [corner of the unit cube, with a bit for each coordinate]: the element's node there, or else its first.
const std::array<int, 8>& nodes_at_corners(const Element& element) {
  thread_local const Element* last = nullptr;  // cells come a block at a time
  thread_local std::array<int, 8> nodes;
  if (std::exchange(last, &element) == &element) return nodes;
  nodes = {};
  const std::vector<Point>& corners = reference_cell(element.shape()).vertices;
  for (int vertex = 0; vertex < std::ssize(corners); ++vertex) {
    const auto [x, y, z] = corners[vertex];
    nodes[static_cast<int>(x + 2 * y + 4 * z)] = element.closure(0, vertex)[0];
  }
  return nodes;
}

/// Relative to the cell's first vertex. Except on hexahedra, only the linear terms are meaningful.
Multilinear map_through_vertices(const CellBlock& block, int cell) {
  const std::span<const Point> nodes = block.coordinates_of(cell);
  const std::array<int, 8>& corners = nodes_at_corners(lagrange_element(block.shape, block.order));
  Multilinear map;
  for (int term = 1; term < 8; ++term)
    for (int i = 0; i < 3; ++i) map.terms[term][i] = nodes[corners[term]][i] - nodes[0][i];
  for (int bit = 1; bit < 8 && block.shape == Shape::hexahedron; bit *= 2)
    for (int term = 1; term < 8; ++term)
      if ((term & bit) != 0)
        for (int i = 0; i < 3; ++i) map.terms[term][i] -= map.terms[term ^ bit][i];
  return map;
}

double length(const Vector& v) { return std::sqrt(dot(v, v)); }

GeometryClass class_of(const CellBlock& block, const AffineFit& affine, int cell) {
  const std::span<const Point> nodes = block.coordinates_of(cell);
  if (affine(nodes)) return GeometryClass::affine;
  if (block.shape != Shape::hexahedron) return GeometryClass::general;
  if (block.order == 1) return GeometryClass::trilinear;
  const Multilinear map = map_through_vertices(block, cell);
  const std::vector<Point>& references = lagrange_element(block.shape, block.order).nodes();
  const double tolerance = affine.tolerance(nodes);
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const Vector expected = map.at(references[node]);
    for (int i = 0; i < 3; ++i)
      if (std::abs((nodes[node][i] - nodes[0][i]) - expected[i]) > tolerance) return GeometryClass::general;
  }
  return GeometryClass::trilinear;
}

/// A class with few cells costs more in kernel launches and lost locality than it saves, so it joins a more general
/// one.
void merge_rare_classes(std::vector<GeometryClass>& classes, const Communicator& communicator) {
  std::array<std::int64_t, 3> counts{};
  for (int each = 0; each < 3; ++each) counts[each] = std::ranges::count(classes, static_cast<GeometryClass>(each));
  communicator.reduce(std::span<std::int64_t>(counts), MPI_SUM);
  for (int from = 0; from < 2; ++from) {
    const int to = counts[from + 1] > 0 ? from + 1 : 2;
    if (counts[from] >= counts[to] / 2) continue;
    std::replace(classes.begin(), classes.end(), static_cast<GeometryClass>(from), static_cast<GeometryClass>(to));
    counts[to] += counts[from];
  }
}

std::vector<ClassOfCells> sort_into_classes(const Mesh& mesh, const std::vector<std::vector<int>>& material_of,
                                            const std::vector<bool>& must_store) {
  const bool stores_all =
      mesh.is_axisymmetric || std::find(must_store.begin(), must_store.end(), false) == must_store.end();
  const bool stores_some = std::find(must_store.begin(), must_store.end(), true) != must_store.end();
  std::vector<ClassOfCells> sets;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& materials = material_of[block];
    std::vector<GeometryClass> classes =
        stores_all ? std::vector(materials.size(), GeometryClass::general) : classify_cells(mesh.blocks[block]);
    for (std::size_t cell = 0; stores_some && cell < classes.size(); ++cell)
      if (must_store[materials[cell]]) classes[cell] = GeometryClass::general;
    merge_rare_classes(classes, mesh.communicator);
    for (const GeometryClass geometry : {GeometryClass::affine, GeometryClass::trilinear, GeometryClass::general}) {
      if (mesh.communicator.any(std::ranges::find(classes, geometry) != classes.end()))
        sets.push_back({geometry, select_cells(mesh, block, [&](int cell) { return classes[cell] == geometry; })});
    }
  }
  return sets;
}

}  // namespace

std::vector<GeometryClass> classify_cells(const CellBlock& block) {
  const AffineFit affine(block.shape, block.order);
  return tabulated<GeometryClass>(block.count, 4096,
                                  [&](std::int64_t cell) { return class_of(block, affine, static_cast<int>(cell)); });
}

std::string_view name_of(GeometryClass geometry) {
  return geometry == GeometryClass::affine ? "affine" : geometry == GeometryClass::trilinear ? "trilinear" : "general";
}

std::vector<ClassOfCells> sort_cells(const Mesh& mesh, const std::vector<std::vector<int>>& material_of,
                                     const std::vector<bool>& must_store) {
  const auto sort = [&] { return sort_into_classes(mesh, material_of, must_store); };
  if (!SetUpCache::keeps_everything(mesh)) return sort();
  const std::vector<char> stored(must_store.begin(), must_store.end());
  return *cached(mesh, CacheKey("classes of cells", material_of, stored), SetUpCache::Making::together, sort);
}

std::array<Vector, 8> multilinear_terms(const CellBlock& block, int cell) {
  return map_through_vertices(block, cell).terms;
}

std::vector<double> data_of_cells(const CellSet& set, const std::function<void(int, std::vector<double>&)>& append) {
  if (set.cells.empty()) return {};
  std::vector<double> first;
  append(set.cells[0], first);
  std::vector<double> all = unfilled_vector<double>(first.size() * set.size());
  for_each_range(set.size(), 512, [&](std::int64_t begin, std::int64_t end) {
    std::vector<double> some;
    some.reserve(first.size() * (end - begin));
    for (std::int64_t member = begin; member < end; ++member) append(set.cells[member], some);
    std::copy(some.begin(), some.end(), &all[first.size() * begin]);
  });
  return all;
}

void append_affine_data(const CellBlock& block, int cell, const ConstantCoefficients& coefficients, bool has_reaction,
                        std::vector<double>& data) {
  with_dimension<1>(dimension_of(block.shape), [&](auto dimension) {
    constexpr int dim = decltype(dimension)::value;
    const auto frame = kernels::frame_of<dim>(map_through_vertices(block, cell).tangents().data());
    double tensor[6];
    std::copy(coefficients.tensor.begin(), coefficients.tensor.end(), tensor);
    data.resize(data.size() + kernels::symmetric_size(dim));
    kernels::pull_back(frame, tensor, 1, &data[data.size() - kernels::symmetric_size(dim)]);
    if (has_reaction) data.push_back(coefficients.reaction * frame.measure);
  });
}

void append_trilinear_data(const CellBlock& block, int cell, const ConstantCoefficients& coefficients,
                           bool has_reaction, std::vector<double>& data) {
  // With K = L Lᵀ, the cell mapped by L⁻¹ has the same metric for the scalar coefficient det L.
  const auto& k = coefficients.tensor;
  const double xx = std::sqrt(k[0]);
  const double yx = k[1] / xx;
  const double zx = k[2] / xx;
  const double yy = std::sqrt(k[3] - yx * yx);
  const double zy = (k[4] - zx * yx) / yy;
  const double zz = std::sqrt(k[5] - zx * zx - zy * zy);
  Multilinear map = map_through_vertices(block, cell);
  for (Vector& v : map.terms) {
    v[0] /= xx;
    v[1] = (v[1] - yx * v[0]) / yy;
    v[2] = (v[2] - zx * v[0] - zy * v[1]) / zz;
  }
  const double size = std::cbrt(length(map.terms[1])) * std::cbrt(length(map.terms[2]) * length(map.terms[4]));
  const auto unit = [](const Vector& v) { return 1 / length(v) * v; };
  const Vector along = unit(map.terms[1]);
  const Vector normal = unit(cross(along, map.terms[2]));
  const Vector axes[3] = {along, cross(normal, along), normal};
  for (const int term : {1, 2, 4, 3, 5, 6, 7})
    for (int i = 0; i < std::min(term, 3); ++i) data.push_back(dot(axes[i], map.terms[term]) / size);
  data.push_back(xx * size * yy * zz);
  if (has_reaction) data.push_back(coefficients.reaction * (xx * size) * (yy * size) * (zz * size));
}

}  // namespace lobatto
