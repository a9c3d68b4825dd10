#include "model/binding/material_borders.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "base/exchange.h"
#include "mesh/hanging.h"

namespace lobatto {
namespace {

struct SideOfFace {
  std::array<std::int64_t, 5> key;  ///< the face's global vertices, descending and filled with -1; then the material
  int rank;
  Entity face;
};

/// Leaves the sides whose key no other has.
std::vector<SideOfFace> unpaired(std::vector<SideOfFace> sides) {
  std::ranges::sort(sides, {}, &SideOfFace::key);
  std::vector<SideOfFace> single;
  for (std::size_t i = 0; i < sides.size(); ++i)
    if ((i == 0 || sides[i - 1].key != sides[i].key) && (i + 1 == sides.size() || sides[i + 1].key != sides[i].key))
      single.push_back(sides[i]);
  return single;
}

void add_sides(const Mesh& mesh, int block, int cell, int material, std::vector<SideOfFace>& sides) {
  const std::vector<SubEntity>& faces = reference_cell(mesh.blocks[block].shape).entities[mesh.dimension - 1];
  for (int index = 0; index < std::ssize(faces); ++index) {
    if (is_unmatched(mesh, {block, cell, index})) continue;  // both sides are of one material
    SideOfFace side{{-1, -1, -1, -1, material}, mesh.communicator.rank(), {block, cell, index}};
    std::ranges::transform(faces[index].vertices, side.key.begin(), [&](int vertex) {
      return mesh.global_vertices[mesh.blocks[block].vertices_of(cell)[vertex]];
    });
    std::sort(side.key.begin(), side.key.end() - 1, std::greater<>());
    sides.push_back(side);
  }
}

}  // namespace

std::vector<Entity> material_borders(const Mesh& mesh, const MaterialMap& material_of,
                                     const std::function<bool(int material)>& wanted) {
  std::vector<SideOfFace> sides;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell)
      if (const int material = material_of[block][cell]; wanted(material))
        add_sides(mesh, block, cell, material, sides);

  // A face whose other side is on another rank meets it on the home rank of their first vertex.
  Mail<SideOfFace> to_homes;
  for (const SideOfFace& side : unpaired(std::move(sides)))
    to_homes[home_rank(side.key[0], mesh.communicator)].push_back(side);
  Mail<Entity> to_owners;
  for (const SideOfFace& side : unpaired(deliver(mesh.communicator, std::move(to_homes))))
    to_owners[side.rank].push_back(side.face);
  std::vector<Entity> borders = deliver(mesh.communicator, std::move(to_owners));
  std::ranges::sort(borders);
  return borders;
}

}  // namespace lobatto
