#include "model/binding/materials.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mesh/groups.h"
#include "model/sampling/describe.h"
#include "model/sampling/named_groups.h"

namespace lobatto {
namespace {

constexpr int unassigned = -1;

/// Names a material in a message: by its line in the file, or else by its path for `--set`.
std::string entry_name(std::span<const GroupEntry> materials, int entry) {
  const Place& place = materials[entry].place;
  return place.line > 0 ? fmt::format("the material at line {}", place.line) : fmt::format("materials.{}", entry);
}

void check_unclaimed(std::span<const GroupEntry> materials, const Mesh& mesh, int entry,
                     const std::vector<Entity>& cells, const MaterialMap& material_of) {
  int other = entry;
  for (const Entity& cell : cells)
    if (const int earlier = material_of[cell.block][cell.cell]; earlier != unassigned) other = std::min(other, earlier);
  other = mesh.communicator.min(other);
  if (other == entry) return;
  const std::string both = describe_cells(mesh, [&](int block, int cell) {
    return material_of[block][cell] == other && std::binary_search(cells.begin(), cells.end(), Entity{block, cell, 0});
  });
  throw input_error(materials[entry].place,
                    fmt::format("this material and {} both cover {}", entry_name(materials, other), both),
                    "Give each cell one material. An entry with no groups takes all the cells left.");
}

/// The entry with no groups, or `unassigned`.
int entry_for_rest(std::span<const GroupEntry> materials) {
  int rest = unassigned;
  for (int entry = 0; entry < std::ssize(materials); ++entry) {
    if (!materials[entry].groups.empty()) continue;
    if (rest != unassigned)
      throw input_error(materials[entry].place,
                        fmt::format("this material and {} both have no groups", entry_name(materials, rest)),
                        "Only one entry can take all the cells left: give the other its groups.");
    rest = entry;
  }
  return rest;
}

}  // namespace

MaterialMap assign_materials(std::span<const GroupEntry> materials, const Place& place, const Mesh& mesh) {
  const int rest = entry_for_rest(materials);
  MaterialMap material_of;
  for (const CellBlock& block : mesh.blocks) material_of.emplace_back(block.count, unassigned);
  for (int entry = 0; entry < std::ssize(materials); ++entry) {
    const auto cells = members_of(named_groups(mesh, materials[entry].groups, mesh.dimension, mesh.dimension));
    check_unclaimed(materials, mesh, entry, cells, material_of);
    for (const Entity& cell : cells) material_of[cell.block][cell.cell] = entry;
  }

  bool has_unassigned = false;
  for (std::vector<int>& list : material_of) {
    std::replace(list.begin(), list.end(), unassigned, rest);
    has_unassigned = has_unassigned || std::find(list.begin(), list.end(), unassigned) != list.end();
  }
  if (!mesh.communicator.any(has_unassigned)) return material_of;
  const auto is_unassigned = [&](int block, int cell) { return material_of[block][cell] == unassigned; };
  throw input_error(place, fmt::format("no material covers {}", describe_cells(mesh, is_unassigned)),
                    "Add their groups to a material, or add a material with no groups to take all the cells left.");
}

MaterialCells cells_by_material(const Mesh& mesh, const MaterialMap& material_of, std::size_t materials) {
  MaterialCells cells(materials);
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<int>& of_cell = material_of[block];
    for (auto first = of_cell.begin(); first != of_cell.end();) {
      const auto end = std::find_if(first, of_cell.end(), [material = *first](int other) { return other != material; });
      std::vector<Batch>& batches = cells[*first];
      if (batches.empty() || batches.back().block != block) batches.push_back({cells_of(mesh, block), {}});
      std::vector<int>& list = batches.back().cells;
      list.resize(list.size() + (end - first));
      std::iota(list.end() - (end - first), list.end(), static_cast<int>(first - of_cell.begin()));
      first = end;
    }
  }
  return cells;
}

double operator_scale(const Mesh& mesh, const MaterialMap& material_of, const CellCoefficient& coefficient) {
  constexpr int samples = 256;
  double largest = 0;
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block) {
    const CellBlock& cells = mesh.blocks[block];
    for (int cell = 0; cell < cells.count; cell += 1 + cells.count / samples) {
      const Point& first = cells.coordinates_of(cell).front();
      const Point& last = cells.coordinates_of(cell).back();
      const Point middle{(first[0] + last[0]) / 2, (first[1] + last[1]) / 2, (first[2] + last[2]) / 2};
      const double size = std::hypot(last[0] - first[0], last[1] - first[1], last[2] - first[2]);
      const double entry = coefficient(material_of[block][cell], middle, size) * std::pow(size, mesh.dimension - 2);
      if (std::isnormal(entry)) largest = std::max(largest, entry);
    }
  }
  largest = mesh.communicator.max(largest);
  return largest > 0 ? std::ldexp(1, -2 * (std::ilogb(largest) / 2)) : 1;
}

}  // namespace lobatto
