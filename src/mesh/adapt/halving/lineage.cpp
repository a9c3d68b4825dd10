#include "mesh/adapt/halving/lineage.h"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "base/exchange.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto::halving {
namespace {

using LineageRow = std::array<double, sizeof(Lineage) / sizeof(double)>;

std::vector<ChildKind> kinds_in(const RefinementPattern& pattern, int cell_dimension) {
  std::vector<ChildKind> kinds;
  for (const Child& child : pattern.children)
    kinds.push_back({child.shape, child.vertices, std::vector<Site>(child.vertices.size()),
                     std::vector<Site>(reference_cell(child.shape).entities[cell_dimension - 1].size())});
  for (int dimension = 0; dimension <= cell_dimension; ++dimension)
    for (int index = 0; index < std::ssize(pattern.pieces[dimension]); ++index)
      for (const Piece& piece : pattern.pieces[dimension][index]) {
        if (piece.dimension == 0) kinds[piece.child].vertex_sites[piece.index] = {dimension, index};
        if (piece.dimension == cell_dimension - 1) kinds[piece.child].face_sites[piece.index] = {dimension, index};
      }
  return kinds;
}

GlobalName name_in_parent(const Lineage& lineage, const Site& site) {
  GlobalName name{-1, -1, -1, -1};
  std::ranges::transform(reference_cell(lineage.parent).entities[site.dimension][site.index].vertices, name.begin(),
                         [&](int vertex) { return lineage.vertices[vertex]; });
  return sorted_name(name);
}

/// The vertices of a child's face, in the reference cell of the face that has these corners.
std::array<Point, 4> corners_in_master(const Lineage& lineage, int face, const GlobalName& master) {
  const ChildKind& kind = lineage.kind();
  const SubEntity& own = reference_cell(kind.shape).entities[dimension_of(kind.shape) - 1][face];
  std::array<Point, 4> corners{};
  for (std::size_t corner = 0; corner < own.vertices.size(); ++corner)
    for (const int end : kind.vertices[own.vertices[corner]]) {
      const auto vertex = std::ranges::find(master, lineage.vertices[end]) - master.begin();
      for (int i = 0; i < 3; ++i) corners[corner][i] += reference_cell(own.shape).vertices[vertex][i] / 2;
    }
  return corners;
}

/// Asks which cells still have the edges and faces that the parents of this rank's cells had.
class HangingSearch {
 public:
  HangingSearch(const Mesh& mesh, CellData lineage)
      : mesh_(&mesh), topology_(mesh), hangs_(mesh.global_vertices.size()) {
    found_.lineage = std::move(lineage);
    for (int dimension = 1; dimension < mesh.dimension; ++dimension) find_vertices(dimension);
    if (mesh.dimension > 1) find_faces();
  }

  HangingEntities take() && {
    found_.divided = deliver(mesh_->communicator, std::move(divided_));
    std::ranges::sort(found_.divided);
    found_.divided.erase(std::unique(found_.divided.begin(), found_.divided.end()), found_.divided.end());
    std::ranges::stable_sort(found_.vertices, {}, &HangingVertex::vertex);
    return std::move(found_);
  }

 private:
  /// Calls visit(cell, lineage, vertices) for each cell that has a parent.
  template <class Visit>
  void for_each_child(const Visit& visit) const {
    for (int block = 0; block < std::ssize(mesh_->blocks); ++block)
      for (int cell = 0; cell < mesh_->blocks[block].count; ++cell)
        if (const Lineage lineage = Lineage::of(found_.lineage, block, cell); lineage.parent != Shape::point)
          visit(Entity{block, cell}, lineage, mesh_->blocks[block].vertices_of(cell));
  }

  void find_vertices(int dimension) {
    std::vector<bool> is_asked(hangs_.size());
    std::vector<std::int32_t> middles;
    std::vector<GlobalName> names;
    for_each_child([&](const Entity&, const Lineage& lineage, std::span<const std::int32_t> vertices) {
      for (std::size_t i = 0; i < vertices.size(); ++i) {
        const Site& site = lineage.kind().vertex_sites[i];
        if (site.dimension != dimension || is_asked[vertices[i]]) continue;
        is_asked[vertices[i]] = true;
        middles.push_back(vertices[i]);
        names.push_back(name_in_parent(lineage, site));
      }
    });
    for (const IncidentCell& master : topology_.find(dimension, names)) {
      const std::int32_t vertex = middles[master.question];
      hangs_[vertex] = true;
      found_.vertices.push_back({vertex, master.rank, master.entity});
      divided_[master.rank].push_back({dimension, master.entity, mesh_->global_vertices[vertex]});
    }
  }

  void find_faces() {
    const int dimension = mesh_->dimension - 1;
    const auto hangs = [&](std::int32_t vertex) { return vertex != no_corner && hangs_[vertex]; };
    std::vector<Entity> faces;
    std::vector<GlobalName> names;
    for_each_child([&](Entity face, const Lineage& lineage, std::span<const std::int32_t> /*vertices*/) {
      for (const Site& site : lineage.kind().face_sites) {
        if (site.dimension == dimension && std::ranges::any_of(corners_of(*mesh_, dimension, face), hangs)) {
          faces.push_back(face);
          names.push_back(name_in_parent(lineage, site));
        }
        ++face.index;
      }
    });
    for (const IncidentCell& master : topology_.find(dimension, names)) {
      const Entity& face = faces[master.question];
      if (dimension == 2 && master.corners[3] < 0) divided_[master.rank].push_back({dimension, master.entity});
      // Where shells branch, several cells may have the face whole. Any of them serves.
      if (!found_.faces.empty() && found_.faces.back().face == face) continue;
      const Lineage lineage = Lineage::of(found_.lineage, face.block, face.cell);
      found_.faces.push_back({face, master.rank, master.entity, names[master.question],
                              corners_in_master(lineage, face.index, master.corners)});
    }
  }

  const Mesh* mesh_;
  DistributedTopology topology_;
  std::vector<bool> hangs_;  ///< [vertex]
  Mail<DividedEntity> divided_;
  HangingEntities found_;
};

}  // namespace

const std::vector<std::vector<ChildKind>>& child_kinds(Shape parent) {
  static const auto all = [] {
    std::array<std::vector<std::vector<ChildKind>>, static_cast<int>(Shape::pyramid) + 1> kinds;
    for (int index = static_cast<int>(Shape::line); index < std::ssize(kinds); ++index)
      for (const RefinementPattern& pattern : refinement_patterns(static_cast<Shape>(index), 1))
        kinds[index].push_back(kinds_in(pattern, dimension_of(static_cast<Shape>(index))));
    return kinds;
  }();
  return all[static_cast<int>(parent)];
}

Lineage Lineage::of(const CellData& table, int block, int cell) {
  if (table.empty()) return {};
  LineageRow row;
  std::copy_n(&table[block][cell * row.size()], row.size(), row.begin());
  return std::bit_cast<Lineage>(row);
}

void Lineage::append_to(std::vector<double>& rows) const {
  const auto row = std::bit_cast<LineageRow>(*this);
  rows.insert(rows.end(), row.begin(), row.end());
}

std::shared_ptr<const HangingEntities> find_hanging(const Mesh& mesh, CellData lineage) {
  HangingEntities found = HangingSearch(mesh, std::move(lineage)).take();
  if (mesh.communicator.all(found.vertices.empty())) return nullptr;
  return std::make_shared<const HangingEntities>(std::move(found));
}

}  // namespace lobatto::halving
