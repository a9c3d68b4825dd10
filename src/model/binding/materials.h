#pragma once

#include <functional>
#include <vector>

#include "model/case/case.h"
#include "model/sampling/batch.h"

namespace lobatto {

/// [block][cell]: the index of the cell's entry in the case's `materials`.
using MaterialMap = std::vector<std::vector<int>>;

/// Throws an Error if a cell has no material, or two. Collective.
MaterialMap assign_materials(std::span<const GroupEntry> materials, const Place& place, const Mesh& mesh);

/// The same, for a physics' own case type, which has `materials` and `materials_place`.
template <class PhysicsCase>
MaterialMap assign_materials(const PhysicsCase& input, const Mesh& mesh) {
  return assign_materials(std::vector<GroupEntry>(input.materials.begin(), input.materials.end()),
                          input.materials_place, mesh);
}

/// [material]: the cells of each material.
using MaterialCells = std::vector<std::vector<Batch>>;

MaterialCells cells_by_material(const Mesh& mesh, const MaterialMap& material_of, std::size_t materials);

/// The coefficient of grad v . grad u in a cell with this material, centre and size.
using CellCoefficient = std::function<double(int material, const Point& middle, double size)>;

/// A power of four that is about 1 over the largest entry of an operator, estimated from a sample of the cells.
/// Collective.
double operator_scale(const Mesh& mesh, const MaterialMap& material_of, const CellCoefficient& coefficient);

}  // namespace lobatto
