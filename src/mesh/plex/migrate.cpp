#include "mesh/plex/migrate.h"

#include <algorithm>
#include <map>

#include "base/archive.h"
#include "base/exchange.h"
#include "mesh/topology/number_index.h"

namespace lobatto {
namespace {

Mesh without_cells(const Mesh& mesh) {
  Mesh empty{mesh.communicator, mesh.source, mesh.dimension, mesh.space_dimension, {}, {}, {}, {}};
  for (const CellBlock& block : mesh.blocks) empty.blocks.push_back({block.shape, block.order, 0, 0, {}, {}, {}, {}});
  for (const Group& group : mesh.groups) empty.groups.push_back(group.without_members());
  return empty;
}

void sort_members(Mesh& mesh) {
  for (Group& group : mesh.groups) {
    if (!std::is_sorted(group.members.begin(), group.members.end()))
      std::stable_sort(group.members.begin(), group.members.end());
  }
}

template <class T>
std::vector<T> rows_of(const std::vector<T>& table, int count, const std::vector<int>& wanted) {
  const std::size_t width = table.size() / std::max(count, 1);
  std::vector<T> result;
  result.reserve(width * wanted.size());
  for (const int row : wanted) result.insert(result.end(), &table[width * row], &table[width * row] + width);
  return result;
}

/// Cuts parts out of one rank's cells. A cell is in one part at most.
class Cutter {
 public:
  explicit Cutter(const Mesh& mesh) : mesh_(&mesh), new_vertex_(mesh.global_vertices.size(), -1) {
    for (const CellBlock& block : mesh.blocks) homes_.emplace_back(block.count);
  }

  void add_part(const CellTable& cells) {
    Mesh& part = parts_.emplace_back(without_cells(*mesh_));
    for (std::size_t b = 0; b < cells.size(); ++b) {
      const CellBlock& from = mesh_->blocks[b];
      CellBlock& to = part.blocks[b];
      for (const int cell : cells[b]) homes_[b][cell] = {static_cast<int>(parts_.size()) - 1, to.count++};
      to.vertices = rows_of(from.vertices, from.count, cells[b]);
      to.coordinates = rows_of(from.coordinates, from.count, cells[b]);
      to.source_ids = rows_of(from.source_ids, from.count, cells[b]);
      to.source_lines = rows_of(from.source_lines, from.count, cells[b]);
    }
    number_vertices(part);
  }

  std::vector<Mesh> take() {
    for (std::size_t group = 0; group < mesh_->groups.size(); ++group)
      for (Entity member : mesh_->groups[group].members)
        if (Mesh* part = follow(member)) part->groups[group].members.push_back(member);
    for (PeriodicEntity periodic : mesh_->periodic)
      if (Mesh* part = follow(periodic.entity)) part->periodic.push_back(periodic);
    return std::move(parts_);
  }

 private:
  struct Home {
    int part = -1;
    int cell = 0;
  };

  /// Renames the entity for its part, if it has one.
  Mesh* follow(Entity& entity) {
    const Home home = homes_[entity.block][entity.cell];
    entity.cell = home.cell;
    return home.part < 0 ? nullptr : &parts_[home.part];
  }

  void number_vertices(Mesh& part) {
    std::vector<std::int32_t> met;
    for (CellBlock& block : part.blocks) {
      for (std::int32_t& vertex : block.vertices) {
        if (new_vertex_[vertex] < 0) {
          new_vertex_[vertex] = static_cast<std::int32_t>(met.size());
          met.push_back(vertex);
        }
        vertex = new_vertex_[vertex];
      }
    }
    for (const std::int32_t vertex : met) {
      part.global_vertices.push_back(mesh_->global_vertices[vertex]);
      new_vertex_[vertex] = -1;
    }
  }

  const Mesh* mesh_;
  std::vector<std::vector<Home>> homes_;  ///< [block][cell]
  std::vector<std::int32_t> new_vertex_;  ///< all -1 between parts
  std::vector<Mesh> parts_;
};

void copy_mesh(Archive& archive, Mesh& mesh) {
  archive(mesh.source.file, mesh.source.line, mesh.dimension, mesh.space_dimension, mesh.global_vertices,
          mesh.periodic);
  for (CellBlock& block : archive.sized(mesh.blocks))
    archive(block.shape, block.order, block.count, block.vertices, block.coordinates, block.source_ids,
            block.source_lines);
  for (Group& group : archive.sized(mesh.groups))
    archive(group.name, group.tag, group.dimension, group.has_inner_faces, group.members, group.origin,
            group.fault.cause, group.fault.remedy);
}

std::vector<std::byte> packed(Mesh mesh) {
  Archive archive;
  copy_mesh(archive, mesh);
  return archive.take();
}

Mesh unpacked(std::vector<std::byte> bytes, const Communicator& communicator) {
  Archive archive(std::move(bytes));
  Mesh mesh;
  mesh.communicator = communicator;
  copy_mesh(archive, mesh);
  return mesh;
}

/// `vertices` stands for the mesh's global ones meanwhile.
void append_part(Mesh& mesh, NumberIndex& vertices, Mesh part) {
  const auto shifted = [&](Entity entity) {
    entity.cell += mesh.blocks[entity.block].count;
    return entity;
  };
  for (std::size_t group = 0; group < part.groups.size(); ++group)
    for (const Entity& member : part.groups[group].members) mesh.groups[group].members.push_back(shifted(member));
  for (const PeriodicEntity& periodic : part.periodic)
    mesh.periodic.push_back({periodic.dimension, shifted(periodic.entity), periodic.aliases});
  for (std::int64_t& vertex : part.global_vertices) vertex = vertices.add(vertex);
  const auto extend = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
  for (std::size_t b = 0; b < part.blocks.size(); ++b) {
    CellBlock &from = part.blocks[b], &to = mesh.blocks[b];
    for (std::int32_t& vertex : from.vertices) vertex = static_cast<std::int32_t>(part.global_vertices[vertex]);
    to.count += from.count;
    extend(to.vertices, from.vertices);
    extend(to.coordinates, from.coordinates);
    extend(to.source_ids, from.source_ids);
    extend(to.source_lines, from.source_lines);
  }
}

/// Leaves the mesh with no cells.
Mail<std::byte> pack_by_rank(Mesh& mesh, const CellTable& ranks) {
  std::map<int, CellTable> cells;
  for (std::size_t block = 0; block < ranks.size(); ++block)
    for (int cell = 0; cell < std::ssize(ranks[block]); ++cell)
      cells.try_emplace(ranks[block][cell], ranks.size()).first->second[block].push_back(cell);
  Cutter cutter(mesh);
  for (const auto& entry : cells) cutter.add_part(entry.second);
  std::vector<Mesh> parts = cutter.take();
  mesh = without_cells(mesh);
  Mail<std::byte> mail;
  auto part = parts.begin();
  for (const auto& entry : cells) mail[entry.first] = packed(std::move(*part++));
  return mail;
}

}  // namespace

Mesh select_cells(const Mesh& mesh, const CellTable& cells) {
  Cutter cutter(mesh);
  cutter.add_part(cells);
  Mesh part = std::move(cutter.take()[0]);
  sort_members(part);
  return part;
}

Mesh migrate(Mesh mesh, const CellTable& ranks) {
  const Communicator communicator = mesh.communicator;
  Mail<std::byte> mail;
  communicator.together([&] { mail = pack_by_rank(mesh, ranks); });
  mail = exchange_mail(communicator, std::move(mail));
  communicator.together([&] {
    NumberIndex vertices;
    for (auto& entry : mail) {
      Mesh part = unpacked(std::move(entry.second), communicator);
      append_part(mesh, vertices, std::move(part));
    }
    mesh.global_vertices = vertices.numbers();
    sort_members(mesh);
  });
  return mesh;
}

void share_layout(Mesh& mesh) {
  std::vector<std::byte> layout = packed(without_cells(mesh));
  mesh.communicator.broadcast(layout);
  if (mesh.blocks.empty()) mesh = unpacked(std::move(layout), mesh.communicator);
}

}  // namespace lobatto
