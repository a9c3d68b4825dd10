#pragma once

#include <functional>
#include <vector>

#include "problem/case/case.h"
#include "problem/sampling/batch.h"

namespace lobatto {

/// [block][cell]: the entry of the case's materials.
using MaterialMap = std::vector<std::vector<int>>;

/// Throws an Error if a cell has no material, or two. Collective.
MaterialMap assign_materials(const Case& input, const Mesh& mesh);

/// [material]
using MaterialCells = std::vector<std::vector<Batch>>;

MaterialCells cells_by_material(const Mesh& mesh, const MaterialMap& material_of, std::size_t materials);

/// What multiplies grad v . grad u in a cell of this material, place and size.
using CellCoefficient = std::function<double(int material, const Point& middle, double size)>;

/// A power of four that is about 1 over the largest entries of an operator, from a sample of the cells. Collective.
double operator_scale(const Mesh& mesh, const MaterialMap& material_of, const CellCoefficient& coefficient);

}  // namespace lobatto
