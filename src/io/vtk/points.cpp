#include "io/vtk/points.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "base/error.h"
#include "base/threads.h"
#include "mesh/geometry/geometry.h"

namespace lobatto::vtk {
namespace {

/// A chunk's cells have at most 2^slot_bits points, counted with repeats.
constexpr int slot_bits = 15;

/// Names a slot of a chunk. Of the slots that are one point, that with the least name owns it.
using SlotName = std::uint32_t;
constexpr SlotName no_slot = std::numeric_limits<SlotName>::max();
constexpr SlotName slot_mask = (1 << slot_bits) - 1;

/// No period of a mesh is likely to be at right angles to this direction, so it tells a node's images apart.
double place_of(const Point& position) { return 0.5413 * position[0] + 0.7321 * position[1] + 0.4139 * position[2]; }

/// Far above round-off, and far below any period.
double place_tolerance(const Mesh& mesh) {
  double least = std::numeric_limits<double>::max(), most = -least, farthest = 0;
  for (const CellBlock& block : mesh.blocks)
    for (const Point& point : block.coordinates) {
      least = std::min(least, place_of(point));
      most = std::max(most, place_of(point));
      farthest = std::max({farthest, std::abs(point[0]), std::abs(point[1]), std::abs(point[2])});
    }
  return 1e-9 * std::max(most - least, 0.0) + 1e-13 * farthest;
}

}  // namespace

/// Each chunk first finds its own distinct points, and puts them in the lists of their nodes. It then looks there for
/// earlier chunks that have the same.
class PiecePoints::Numbering {
 public:
  Numbering(PiecePoints& piece, std::span<const std::vector<int>> regions, bool is_periodic)
      : piece_(&piece),
        regions_(regions),
        lists_(std::make_unique_for_overwrite<SlotName[]>(piece.space_->count)),
        notes_(piece.chunks_.size()) {
    for_each_range(piece.space_->count, 1 << 16, [&](std::int64_t begin, std::int64_t end) {
      std::fill(&lists_[begin], lists_.get() + end, no_slot);
    });
    for (std::size_t block = 0; is_periodic && block < piece.layouts_.size(); ++block)
      maps_.emplace_back(piece.space_->mesh->blocks[block].shape, piece.space_->mesh->blocks[block].order,
                         piece.layouts_[block].points);
  }

  void find_slots(std::size_t index) {
    Chunk& chunk = piece_->chunks_[index];
    const Space& space = *piece_->space_;
    const CellBlock& block = space.mesh->blocks[chunk.block];
    const std::vector<int>& layout = piece_->layouts_[chunk.block].nodes;
    const std::size_t nodes_per_cell = space.cell_nodes[chunk.block].size() / block.count;
    Notes& notes = notes_[index];
    chunk.slots.resize(chunk.cell_count * layout.size());
    notes.slots.reserve(chunk.slots.size() / 3);
    std::vector<Chunk::Index> table(std::size_t{2} << slot_bits, unused);
    std::size_t entry = 0;
    for (int cell = chunk.first_cell; cell < chunk.first_cell + chunk.cell_count; ++cell) {
      const std::int32_t* nodes = &space.cell_nodes[chunk.block][cell * nodes_per_cell];
      const int region = regions_.empty() ? 0 : regions_[chunk.block][cell];
      for (int i = 0; i < std::ssize(layout); ++i, ++entry) {
        const double place = maps_.empty() ? 0 : place_of(maps_[chunk.block].position(block.coordinates_of(cell), i));
        const bool is_private = layout[i] < 0 || nodes[layout[i]] < space.interior_count;
        const Slot slot{is_private ? -1 : nodes[layout[i]], region, no_slot, static_cast<Chunk::Index>(entry)};
        chunk.slots[entry] = find_or_add(notes, table, slot, place);
      }
    }
    for (SlotName slot = 0; slot < notes.slots.size(); ++slot)
      if (Slot& one = notes.slots[slot]; one.node >= 0)
        one.next = std::atomic_ref(lists_[one.node]).exchange(name_of(index, slot), std::memory_order_relaxed);
  }

  /// Numbers the chunk's own points from 0.
  void find_owners(std::size_t index) {
    Chunk& chunk = piece_->chunks_[index];
    Notes& notes = notes_[index];
    chunk.points.resize(notes.slots.size());
    chunk.sources.reserve(notes.slots.size());
    for (SlotName slot = 0; slot < notes.slots.size(); ++slot) {
      const SlotName owner = owner_of(name_of(index, slot));
      if (owner == name_of(index, slot)) {
        chunk.points[slot] = static_cast<std::int32_t>(chunk.sources.size());
        chunk.sources.push_back(notes.slots[slot].source);
      } else {
        chunk.borrowed.push_back(static_cast<Chunk::Index>(slot));
        notes.owners.push_back(owner);
      }
    }
  }

  void shift_own_points(std::size_t index) {
    Chunk& chunk = piece_->chunks_[index];
    for (std::int32_t& point : chunk.points) point += chunk.first_point;
  }

  void borrow_points(std::size_t index) {
    Chunk& chunk = piece_->chunks_[index];
    for (std::size_t i = 0; i < chunk.borrowed.size(); ++i)
      chunk.points[chunk.borrowed[i]] = point_of(notes_[index].owners[i]);
    std::ranges::sort(chunk.borrowed, {}, [&](Chunk::Index slot) { return std::pair(chunk.points[slot], slot); });
  }

  void list_halo_points() {
    for (const std::int32_t node : piece_->space_->halo.nodes) {
      for (SlotName name = lists_[node]; name != no_slot; name = slot_at(name).next)
        if (owner_of(name) == name)
          piece_->halo_points_.push_back({slot_at(name).region, place_at(name), point_of(name)});
      piece_->halo_starts_.push_back(piece_->halo_points_.size());
    }
  }

 private:
  static constexpr Chunk::Index unused = std::numeric_limits<Chunk::Index>::max();

  struct Slot {
    std::int32_t node;  ///< -1 if no other cell can have the point
    int region;
    SlotName next;  ///< in the node's list, whose order is by chance
    Chunk::Index source;
  };

  struct Notes {
    std::vector<Slot> slots;
    std::vector<double> places;    ///< [slot]; empty unless the mesh is periodic
    std::vector<SlotName> owners;  ///< of the borrowed slots
  };

  static SlotName name_of(std::size_t chunk, SlotName slot) { return static_cast<SlotName>(chunk) << slot_bits | slot; }
  const Slot& slot_at(SlotName name) const { return notes_[name >> slot_bits].slots[name & slot_mask]; }
  double place_at(SlotName name) const {
    return maps_.empty() ? 0 : notes_[name >> slot_bits].places[name & slot_mask];
  }
  std::int32_t point_of(SlotName name) const { return piece_->chunks_[name >> slot_bits].points[name & slot_mask]; }
  bool is_near(double a, double b) const { return std::abs(a - b) <= piece_->tolerance_; }

  /// `table` is a hash table of the chunk's slots, with open addressing.
  Chunk::Index find_or_add(Notes& notes, std::vector<Chunk::Index>& table, const Slot& slot, double place) const {
    const auto fresh = static_cast<Chunk::Index>(notes.slots.size());
    if (slot.node >= 0) {
      // Neighbouring nodes start side by side, for the cache's sake, and go on by different odd steps.
      auto at = static_cast<std::uint16_t>(slot.node);
      for (; table[at] != unused; at += static_cast<std::uint32_t>(slot.node) * 0x9e3779b1 >> 16 | 1)
        if (const Slot& other = notes.slots[table[at]]; other.node == slot.node && other.region == slot.region &&
                                                        (maps_.empty() || is_near(notes.places[table[at]], place)))
          return table[at];
      table[at] = fresh;
    }
    notes.slots.push_back(slot);
    if (!maps_.empty()) notes.places.push_back(place);
    return fresh;
  }

  SlotName owner_of(SlotName name) const {
    const Slot& slot = slot_at(name);
    if (slot.node < 0) return name;
    SlotName owner = name;
    for (SlotName other = lists_[slot.node]; other != no_slot; other = slot_at(other).next)
      if (other < owner && slot_at(other).region == slot.region && is_near(place_at(other), place_at(name)))
        owner = other;
    return owner;
  }

  PiecePoints* piece_;
  std::span<const std::vector<int>> regions_;
  std::vector<GeometryMap> maps_;      ///< [block]; empty unless the mesh is periodic
  std::unique_ptr<SlotName[]> lists_;  ///< [node]: the first of its slots
  std::vector<Notes> notes_;           ///< [chunk]
};

PiecePoints::PiecePoints(const Space& space, std::span<const std::vector<int>> regions, bool is_periodic)
    : space_(&space), tolerance_(is_periodic ? place_tolerance(*space.mesh) : 0) {
  for (int index = 0; index < std::ssize(space.mesh->blocks); ++index) {
    const CellBlock& block = space.mesh->blocks[index];
    const CellLayout& layout = layouts_.emplace_back(cell_layout(block.shape, space.degree));
    const int most = static_cast<int>((std::size_t{1} << slot_bits) / layout.points.size());
    for (int first = 0; first < block.count; first += most)
      chunks_.push_back({.block = index, .first_cell = first, .cell_count = std::min(most, block.count - first)});
  }
  if (chunks_.size() > no_slot >> slot_bits)
    throw resource_error("one rank has too many points for a field file", "Use more ranks.");

  Numbering numbering(*this, regions, is_periodic);
  const auto for_each_chunk = [&](void (Numbering::*step)(std::size_t)) {
    for_each_index(std::ssize(chunks_), 1, [&](std::int64_t chunk) { (numbering.*step)(chunk); });
  };
  for_each_chunk(&Numbering::find_slots);
  for_each_chunk(&Numbering::find_owners);
  for (Chunk& chunk : chunks_)
    chunk.first_point = std::exchange(count_, count_ + static_cast<int>(chunk.sources.size()));
  for_each_chunk(&Numbering::shift_own_points);
  for_each_chunk(&Numbering::borrow_points);
  numbering.list_halo_points();
}

}  // namespace lobatto::vtk
