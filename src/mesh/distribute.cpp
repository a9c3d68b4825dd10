#include "mesh/distribute.h"

#include <algorithm>

#include "mesh/geometry.h"
#include "mesh/partition.h"
#include "mesh/topology.h"

namespace lobatto {
namespace {

/// Cuts a whole mesh into parts.
class Cutter {
 public:
  Cutter(const Mesh& whole, std::vector<int> part_of_cell, int parts)
      : whole_(&whole), part_of_cell_(std::move(part_of_cell)), parts_(parts), new_index_(part_of_cell_.size()) {
    for (const CellBlock& block : whole.blocks) first_cells_.push_back(first_cells_.back() + block.count);
    const std::vector<char> rim = rim_vertices();
    for (int block = 0; block < static_cast<int>(whole.blocks.size()); ++block) deal_cells(block, rim);
    for (const Group& group : whole.groups) deal_members(group);
    for (PeriodicEntity periodic : whole.periodic) {
      Mesh& part = part_of(periodic.entity);
      periodic.entity = moved(periodic.entity);
      part.periodic.push_back(periodic);
    }
    std::vector<std::int32_t> local(whole.global_vertices.size(), -1);
    for (Mesh& part : parts_) {
      part.dimension = whole.dimension;
      part.space_dimension = whole.space_dimension;
      part.source = whole.source;
      number_vertices(part, local);
    }
  }

  std::vector<Mesh> take() { return std::move(parts_); }

 private:
  int flat(const Entity& entity) const { return first_cells_[entity.block] + entity.cell; }
  Mesh& part_of(const Entity& entity) { return parts_[part_of_cell_[flat(entity)]]; }
  Entity moved(const Entity& entity) const { return {entity.block, new_index_[flat(entity)], entity.index}; }

  std::vector<char> rim_vertices() const {
    std::vector<char> rim(whole_->global_vertices.size());
    std::vector<int> last_part(rim.size(), -1);
    auto part = part_of_cell_.begin();
    for (const CellBlock& block : whole_->blocks) {
      for (int cell = 0; cell < block.count; ++cell, ++part) {
        for (const std::int32_t vertex : block.vertices_of(cell)) {
          if (last_part[vertex] >= 0 && last_part[vertex] != *part) rim[vertex] = 1;
          last_part[vertex] = *part;
        }
      }
    }
    for (const PeriodicEntity& periodic : whole_->periodic)
      if (periodic.dimension == 0) rim[corners_of(*whole_, 0, periodic.entity)[0]] = 1;
    return rim;
  }

  void deal_cells(int b, const std::vector<char>& rim) {
    const CellBlock& from = whole_->blocks[b];
    std::vector<std::vector<int>> cells(parts_.size());
    for (int cell = 0; cell < from.count; ++cell) cells[part_of_cell_[flat({b, cell})]].push_back(cell);
    const auto is_on_rim = [&](int cell) {
      const auto vertices = from.vertices_of(cell);
      return std::any_of(vertices.begin(), vertices.end(), [&](std::int32_t vertex) { return rim[vertex]; });
    };
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      std::vector<int>& own = cells[part];
      CellBlock& to = parts_[part].blocks.emplace_back();
      to.shape = from.shape;
      to.order = from.order;
      to.rim_count = static_cast<int>(std::stable_partition(own.begin(), own.end(), is_on_rim) - own.begin());
      for (const int cell : own) new_index_[flat({b, cell})] = to.count++;
      to.vertices = rows(from.vertices, from.count, own);
      to.coordinates = rows(from.coordinates, from.count, own);
      to.source_ids = rows(from.source_ids, from.count, own);
      to.source_lines = rows(from.source_lines, from.count, own);
    }
  }

  template <class T>
  static std::vector<T> rows(const std::vector<T>& table, int count, const std::vector<int>& wanted) {
    const std::size_t width = table.size() / count;
    std::vector<T> result;
    result.reserve(width * wanted.size());
    for (const int row : wanted) result.insert(result.end(), &table[width * row], &table[width * row] + width);
    return result;
  }

  void deal_members(const Group& group) {
    for (Mesh& part : parts_)
      part.groups.push_back({group.name, group.tag, group.dimension, group.has_inner_faces, {}});
    for (const Entity& member : group.members) part_of(member).groups.back().members.push_back(moved(member));
    for (Mesh& part : parts_) std::stable_sort(part.groups.back().members.begin(), part.groups.back().members.end());
  }

  /// Numbers a part's vertices as its cells meet them. `local` is all -1, before and after.
  void number_vertices(Mesh& part, std::vector<std::int32_t>& local) const {
    std::vector<std::int32_t> met;
    for (CellBlock& block : part.blocks) {
      for (std::int32_t& vertex : block.vertices) {
        if (local[vertex] < 0) {
          local[vertex] = static_cast<std::int32_t>(met.size());
          met.push_back(vertex);
        }
        vertex = local[vertex];
      }
    }
    for (const std::int32_t vertex : met) {
      part.global_vertices.push_back(whole_->global_vertices[vertex]);
      local[vertex] = -1;
    }
  }

  const Mesh* whole_;
  std::vector<int> part_of_cell_;
  std::vector<Mesh> parts_;
  std::vector<int> new_index_;
  std::vector<int> first_cells_{0};
};

/// Lists a mesh's members once, for packing and unpacking alike. `copy(data, bytes)` moves raw memory either way.
template <class Copy>
void serialise(Mesh& mesh, const Copy& copy) {
  const auto values = [&](auto&... value) { (copy(&value, sizeof value), ...); };
  const auto sized = [&](auto& list) -> auto& {
    std::size_t size = list.size();
    values(size);
    list.resize(size);
    return list;
  };
  const auto array = [&](auto& list) {
    if (!sized(list).empty()) copy(list.data(), list.size() * sizeof list[0]);
  };
  const auto arrays = [&](auto&... list) { (array(list), ...); };
  values(mesh.source.line, mesh.dimension, mesh.space_dimension);
  arrays(mesh.source.file, mesh.global_vertices, mesh.periodic);
  for (CellBlock& block : sized(mesh.blocks)) {
    values(block.shape, block.order, block.count, block.rim_count);
    arrays(block.vertices, block.coordinates, block.source_ids, block.source_lines);
  }
  for (Group& group : sized(mesh.groups)) {
    values(group.tag, group.dimension, group.has_inner_faces);
    arrays(group.name, group.members);
  }
}

constexpr int part_tag = 71;
constexpr std::size_t message_bytes = std::size_t{1} << 24;

/// A part travels as a stream of bounded messages, so neither end holds a second copy of it.
void send_part(Mesh part, int rank, const Communicator& communicator) {
  std::string message;
  const auto flush = [&] {
    MPI_Send(message.data(), static_cast<int>(message.size()), MPI_BYTE, rank, part_tag, communicator.handle());
    message.clear();
  };
  serialise(part, [&](const void* data, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes;) {
      if (message.size() == message_bytes) flush();
      const std::size_t piece = std::min(bytes - done, message_bytes - message.size());
      message.append(static_cast<const char*>(data) + done, piece);
      done += piece;
    }
  });
  flush();
}

Mesh receive_part(const Communicator& communicator) {
  std::string message;
  std::size_t used = 0;
  const auto refill = [&] {
    MPI_Status status;
    MPI_Probe(0, part_tag, communicator.handle(), &status);
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    message.resize(size);
    MPI_Recv(message.data(), size, MPI_BYTE, 0, part_tag, communicator.handle(), MPI_STATUS_IGNORE);
    used = 0;
  };
  Mesh part;
  serialise(part, [&](void* data, std::size_t bytes) {
    for (std::size_t done = 0; done < bytes;) {
      if (used == message.size()) refill();
      const std::size_t piece = message.copy(static_cast<char*>(data) + done, bytes - done, used);
      used += piece;
      done += piece;
    }
  });
  return part;
}

}  // namespace

Mesh distribute(Mesh whole, const Communicator& communicator) {
  const bool is_alone = communicator.size() == 1;
  if (!is_alone || !whole.periodic.empty()) {
    std::vector<int> ranks = is_alone ? std::vector<int>(global_cell_count(whole)) : partition(whole, communicator);
    std::vector<Mesh> parts;
    communicator.together([&] {
      if (communicator.is_root()) parts = Cutter(whole, std::move(ranks), communicator.size()).take();
    });
    whole = communicator.is_root() ? std::move(parts[0]) : receive_part(communicator);
    for (int rank = 1; rank < static_cast<int>(parts.size()); ++rank)
      send_part(std::move(parts[rank]), rank, communicator);
  }
  whole.communicator = communicator;
  return whole;
}

}  // namespace lobatto
