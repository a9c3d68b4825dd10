#include "model/forms/cell_classes.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "basis/element.h"
#include "kernels/frame.h"
#include "model/forms/patch.h"

namespace lobatto {
namespace {

using Vector = kernels::Vector3<double>;

/// The multilinear map through a cell's vertices. Bit d of an index says whether the term has reference coordinate d.
struct Multilinear {
  std::array<Vector, 8> terms{};

  Vector at(const Point& reference, bool linear_only) const {
    Vector position{};
    for (int term = 1; term < 8; ++term) {
      if (linear_only && (term & (term - 1)) != 0) continue;
      double monomial = 1;
      for (int d = 0; d < 3; ++d) monomial *= (term >> d & 1) != 0 ? reference[d] : 1;
      for (int i = 0; i < 3; ++i) position[i] += monomial * terms[term][i];
    }
    return position;
  }
  std::array<Vector, 3> tangents() const { return {terms[1], terms[2], terms[4]}; }
};

/// A block's cells, relative to their first vertices.
class Cells {
 public:
  explicit Cells(const CellBlock& block) : block_(block), element_(lagrange_element(block.shape, block.order)) {}

  const Element& element() const { return element_; }
  const Point& origin(int cell) const { return node(cell, element_.closure(0, 0)[0]); }
  Vector relative(int cell, int index) const {
    const Point& from = origin(cell);
    const Point& to = node(cell, index);
    return {{to[0] - from[0], to[1] - from[1], to[2] - from[2]}};
  }

  /// Except on hexahedra, only the linear terms are meaningful.
  Multilinear map(int cell) const {
    Multilinear map;
    const std::vector<Point>& corners = reference_cell(block_.shape).vertices;
    for (int vertex = 0; vertex < std::ssize(corners); ++vertex) {
      const Point& corner = corners[vertex];
      map.terms[static_cast<int>(corner[0] + 2 * corner[1] + 4 * corner[2])] =
          relative(cell, element_.closure(0, vertex)[0]);
    }
    for (int bit = 1; bit < 8; bit *= 2)
      for (int term = 1; term < 8; ++term)
        if ((term & bit) != 0)
          for (int i = 0; i < 3; ++i) map.terms[term][i] -= map.terms[term ^ bit][i];
    return map;
  }

 private:
  const Point& node(int cell, int index) const { return block_.coordinates[Index{cell} * element_.size() + index]; }

  const CellBlock& block_;
  const Element& element_;
};

double length(const Vector& v) { return std::sqrt(dot(v, v)); }

GeometryClass class_of(const Cells& cells, int cell) {
  const Multilinear map = cells.map(cell);
  const Shape shape = cells.element().shape();
  double shortest = std::numeric_limits<double>::infinity();
  for (int d = 0; d < dimension_of(shape); ++d) shortest = std::min(shortest, length(map.terms[1 << d]));
  const Point& origin = cells.origin(cell);
  const double rounding = 4 * std::numeric_limits<double>::epsilon() * length({{origin[0], origin[1], origin[2]}});
  const double tolerance = std::min(1e-12 * shortest + rounding, 1e-11 * shortest);

  const auto follows = [&](bool linear_only) {
    for (int node = 0; node < cells.element().size(); ++node) {
      const Vector expected = map.at(cells.element().nodes()[node], linear_only);
      const Vector actual = cells.relative(cell, node);
      for (int i = 0; i < 3; ++i)
        if (std::abs(actual[i] - expected[i]) > tolerance) return false;
    }
    return true;
  };
  if (follows(true)) return GeometryClass::affine;
  return shape == Shape::hexahedron && (cells.element().degree() == 1 || follows(false)) ? GeometryClass::trilinear
                                                                                         : GeometryClass::general;
}

/// A class with few cells costs more in kernel launches and lost locality than it saves, so it joins a more general
/// one.
void merge_rare_classes(std::vector<GeometryClass>& classes, const Communicator& communicator) {
  std::array<std::int64_t, 3> counts{};
  for (const GeometryClass each : classes) ++counts[static_cast<int>(each)];
  communicator.reduce(std::span<std::int64_t>(counts), MPI_SUM);
  for (int from = 0; from < 2; ++from) {
    const int to = counts[from + 1] > 0 ? from + 1 : 2;
    if (counts[from] >= counts[to] / 2) continue;
    std::replace(classes.begin(), classes.end(), static_cast<GeometryClass>(from), static_cast<GeometryClass>(to));
    counts[to] += counts[from];
  }
}

}  // namespace

std::vector<GeometryClass> classify_cells(const CellBlock& block) {
  const Cells cells(block);
  std::vector<GeometryClass> classes(block.count);
  for (int cell = 0; cell < block.count; ++cell) classes[cell] = class_of(cells, cell);
  return classes;
}

std::string_view name_of(GeometryClass geometry) {
  return geometry == GeometryClass::affine ? "affine" : geometry == GeometryClass::trilinear ? "trilinear" : "general";
}

std::vector<ClassOfCells> sort_cells(const Mesh& mesh, const std::vector<std::vector<int>>& material_of,
                                     const std::vector<bool>& must_store) {
  const bool stores_all = std::find(must_store.begin(), must_store.end(), false) == must_store.end();
  std::vector<ClassOfCells> sets;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& materials = material_of[block];
    std::vector<GeometryClass> classes =
        stores_all ? std::vector(materials.size(), GeometryClass::general) : classify_cells(mesh.blocks[block]);
    for (std::size_t cell = 0; cell < classes.size(); ++cell)
      if (must_store[materials[cell]]) classes[cell] = GeometryClass::general;
    merge_rare_classes(classes, mesh.communicator);
    for (const GeometryClass geometry : {GeometryClass::affine, GeometryClass::trilinear, GeometryClass::general}) {
      CellSet cells = select_cells(mesh, block, [&](int cell) { return classes[cell] == geometry; });
      if (mesh.communicator.any(cells.size() > 0)) sets.push_back({geometry, std::move(cells)});
    }
  }
  return sets;
}

std::array<Vector, 8> multilinear_terms(const CellBlock& block, int cell) { return Cells(block).map(cell).terms; }

void append_affine_data(const CellBlock& block, int cell, const ConstantCoefficients& coefficients, bool has_reaction,
                        std::vector<double>& data) {
  with_dimension<1>(dimension_of(block.shape), [&](auto dimension) {
    constexpr int dim = decltype(dimension)::value;
    const auto frame = kernels::frame_of<dim>(Cells(block).map(cell).tangents().data());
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
  Multilinear map = Cells(block).map(cell);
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
