#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "kernels/small_algebra.h"
#include "operators/cell_set.h"

namespace lobatto {

/// How little of a cell's geometry an operator can get by with.
enum class GeometryClass {
  affine,     ///< one Jacobian
  trilinear,  ///< a hexahedron's eight vertices
  general     ///< factors at every point
};

/// For each cell of the block. Cells of a higher order count as straight if they are, to 1e-12 of their size.
std::vector<GeometryClass> classify_cells(const CellBlock& block);

std::string_view name_of(GeometryClass geometry);

struct ClassOfCells {
  GeometryClass geometry;
  CellSet cells;
};

/// The mesh's cells by block and class, without the sets that are empty on every rank. The cells of a material that
/// `must_store` are general. `material_of` is [block][cell]. Collective.
std::vector<ClassOfCells> sort_cells(const Mesh& mesh, const std::vector<std::vector<int>>& material_of,
                                     const std::vector<bool>& must_store);

/// The map through a cell's vertices, from its first. Bit d of an index says whether the term has reference coordinate
/// d. On other shapes than hexahedra only the linear terms mean anything.
std::array<kernels::Vector3<double>, 8> multilinear_terms(const CellBlock& block, int cell);

/// A symmetric K by its upper triangle, and c.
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
