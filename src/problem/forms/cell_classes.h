#pragma once

#include <array>
#include <vector>

#include "mesh/mesh.h"

namespace lobatto {

/// How little of a cell's geometry an operator can get by with.
enum class GeometryClass {
  affine,     ///< one Jacobian
  trilinear,  ///< a hexahedron's eight vertices
  general     ///< factors at every point
};

/// For each cell of the block. Cells of a higher order count as straight if they are, to 1e-12 of their size.
std::vector<GeometryClass> classify_cells(const CellBlock& block);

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
