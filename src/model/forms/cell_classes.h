#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "kernels/small_algebra.h"
#include "operators/cell_set.h"

namespace lobatto {

/// The least geometric data that an operator needs for a cell.
enum class GeometryClass {
  affine,     ///< one Jacobian
  trilinear,  ///< a hexahedron's eight vertices
  general     ///< factors at every point
};

/// The class of each cell of the block. A cell of higher geometric order counts as straight if it is so to within 1e-12
/// of its size.
std::vector<GeometryClass> classify_cells(const CellBlock& block);

std::string_view name_of(GeometryClass geometry);

struct ClassOfCells {
  GeometryClass geometry;
  CellSet cells;
};

/// Sorts the mesh's cells by block and class, and leaves out the sets that are empty on every rank. `must_store` is
/// [material], and puts that material's cells in the general class, where all cells of an axisymmetric mesh are.
/// `material_of` is [block][cell]. Collective.
std::vector<ClassOfCells> sort_cells(const Mesh& mesh, const std::vector<std::vector<int>>& material_of,
                                     const std::vector<bool>& must_store);

/// The coefficients of the multilinear map through a cell's vertices, relative to its first vertex. Bit d of an index
/// says whether the term contains reference coordinate d. Except on hexahedra, only the linear terms are meaningful.
std::array<kernels::Vector3<double>, 8> multilinear_terms(const CellBlock& block, int cell);

/// An array of cell data, made on all threads. append(cell, data) adds the same count of numbers for each cell.
std::vector<double> data_of_cells(const CellSet& set, const std::function<void(int, std::vector<double>&)>& append);

/// The coefficients of -div K grad u + c u: the upper triangle of the symmetric K, and c.
struct ConstantCoefficients {
  std::array<double, 6> tensor{};
  double reaction = 0;
};

/// Appends the cell data of AffineDiffusion (kernels/laws/diffusion.h).
void append_affine_data(const CellBlock& block, int cell, const ConstantCoefficients& coefficients, bool has_reaction,
                        std::vector<double>& data);

/// Appends the cell data of TrilinearDiffusion.
void append_trilinear_data(const CellBlock& block, int cell, const ConstantCoefficients& coefficients,
                           bool has_reaction, std::vector<double>& data);

}  // namespace lobatto
