// The arrays of a piece that do not depend on the solution.
#pragma once

#include <span>
#include <vector>

#include "io/vtk/piece_encoder.h"
#include "io/vtk/point_values.h"

namespace lobatto::vtk {

/// In the order in which they are written.
std::vector<ArrayInfo> mesh_arrays();

/// `positions` gives x, y and z. `materials` is [block][cell].
void append_mesh_arrays(PieceEncoder& piece, const PiecePoints& points, const Sampler& positions,
                        std::span<const std::vector<int>> materials);

}  // namespace lobatto::vtk
