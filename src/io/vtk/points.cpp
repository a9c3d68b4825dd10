#include "io/vtk/points.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "mesh/geometry/geometry.h"
#include "space/numbering_halo.h"

namespace lobatto::vtk {
namespace {

/// No period of a mesh is likely to be at right angles to this direction, so it tells a node's images apart.
double place_of(const double* position) { return 0.5413 * position[0] + 0.7321 * position[1] + 0.4139 * position[2]; }

/// Far above round-off, and far below any period.
double place_tolerance(const Mesh& mesh) {
  double least = std::numeric_limits<double>::max(), most = -least, farthest = 0;
  for (const CellBlock& block : mesh.blocks)
    for (const Point& point : block.coordinates) {
      least = std::min(least, place_of(point.data()));
      most = std::max(most, place_of(point.data()));
      farthest = std::max({farthest, std::abs(point[0]), std::abs(point[1]), std::abs(point[2])});
    }
  return 1e-9 * std::max(most - least, 0.0) + 1e-13 * farthest;
}

}  // namespace

Sampler position_sampler(const Mesh& mesh) {
  return [&mesh](int index, std::span<const Point> points) -> CellValues {
    const CellBlock& block = mesh.blocks[index];
    return [&block, map = GeometryMap(block.shape, block.order, points),
            positions = std::vector<double>(3 * points.size())](int cell) mutable {
      const std::span<const Point> nodes = block.coordinates_of(cell);
      for (int point = 0; point < map.size(); ++point)
        std::copy_n(map.position(nodes, point).begin(), 3, &positions[std::size_t{3} * point]);
      return std::span<const double>(positions);
    };
  };
}

PiecePoints::PiecePoints(const Space& space, std::span<const std::vector<int>> regions)
    : space_(&space), tolerance_(place_tolerance(*space.mesh)), first_copies_(space.count - space.interior_count, -1) {
  copies_.reserve(first_copies_.size() + first_copies_.size() / 4);
  for (std::size_t block = 0; block < space.mesh->blocks.size(); ++block)
    number_block(static_cast<int>(block), regions.empty() ? std::span<const int>() : regions[block]);
}

void PiecePoints::number_block(int index, std::span<const int> regions) {
  const CellBlock& block = space_->mesh->blocks[index];
  const CellLayout& layout = layouts_.emplace_back(cell_layout(block.shape, space_->degree));
  const std::size_t nodes_per_cell = lagrange_element(block.shape, space_->degree).size();
  const CellValues positions_of = position_sampler(*space_->mesh)(index, layout.points);
  std::vector<std::int32_t>& points = cell_points_.emplace_back();
  points.reserve(block.count * layout.points.size());
  for (int cell = 0; cell < block.count; ++cell) {
    const std::int32_t* nodes = &space_->cell_nodes[index][cell * nodes_per_cell];
    const std::span<const double> positions = positions_of(cell);
    const int region = regions.empty() ? 0 : regions[cell];
    for (std::size_t i = 0; i < layout.nodes.size(); ++i) {
      const bool is_private = layout.nodes[i] < 0 || nodes[layout.nodes[i]] < space_->interior_count;
      points.push_back(is_private ? count_++
                                  : shared_point(nodes[layout.nodes[i]], region, place_of(&positions[3 * i])));
    }
  }
}

std::int32_t PiecePoints::find_point(std::int32_t node, int region, double place) const {
  for (std::int32_t copy = first_copy(node); copy >= 0; copy = copies_[copy].next)
    if (copies_[copy].region == region && std::abs(copies_[copy].place - place) <= tolerance_)
      return copies_[copy].point;
  return -1;
}

std::int32_t PiecePoints::shared_point(std::int32_t node, int region, double place) {
  if (const std::int32_t point = find_point(node, region, place); point >= 0) return point;
  copies_.push_back({place, region, count_, first_copy(node)});
  first_copies_[node - space_->interior_count] = static_cast<std::int32_t>(copies_.size()) - 1;
  return count_++;
}

std::span<const std::int32_t> PiecePoints::of_cell(int block, int cell) const {
  const std::size_t size = layouts_[block].points.size();
  return std::span(cell_points_[block]).subspan(cell * size, size);
}

void PiecePoints::visit_cells(
    const Sampler& sampler,
    const std::function<void(std::span<const std::int32_t>, std::span<const double>)>& visit) const {
  for (int block = 0; block < static_cast<int>(layouts_.size()); ++block) {
    const CellValues values_of = sampler(block, layouts_[block].points);
    for (int cell = 0; cell < space_->mesh->blocks[block].count; ++cell) visit(of_cell(block, cell), values_of(cell));
  }
}

void PiecePoints::stream(const Sampler& sampler, int components,
                         const std::function<void(std::span<const double>)>& take) const {
  std::vector<double> fresh;
  std::int32_t next = 0;
  visit_cells(sampler, [&](std::span<const std::int32_t> points, std::span<const double> values) {
    fresh.resize(values.size());
    std::size_t size = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (points[i] != next) continue;
      for (int k = 0; k < components; ++k) fresh[size++] = values[i * components + k];
      ++next;
    }
    if (size > 0) take(std::span(fresh).first(size));
  });
}

std::vector<double> PiecePoints::average(const Sampler& sampler, int components) const {
  const std::size_t size = components, width = size + 1;  // the last column counts the cells
  std::vector<double> sums;
  space_->mesh->communicator.together([&] {
    sums.resize(count_ * width);
    visit_cells(sampler, [&](std::span<const std::int32_t> points, std::span<const double> values) {
      for (std::size_t i = 0; i < points.size(); ++i) {
        double* row = &sums[points[i] * width];
        for (std::size_t k = 0; k < size; ++k) row[k] += values[i * size + k];
        row[size] += 1;
      }
    });
  });
  add_neighbours(sums, width);
  for (std::size_t point = 0; point < static_cast<std::size_t>(count_); ++point) {
    const double cells = sums[point * width + size];
    for (std::size_t k = 0; k < size; ++k) sums[point * size + k] = sums[point * width + k] / cells;
  }
  sums.resize(count_ * size);
  return sums;
}

/// Ranks have different copies of a node, so each sends all of its own, labelled, in slots that unused ones fill with
/// the region -1.
void PiecePoints::add_neighbours(std::span<double> sums, std::size_t width) const {
  const Communicator& communicator = space_->mesh->communicator;
  const std::vector<std::int32_t>& nodes = space_->halo.nodes;
  int slots = 0;
  for (const std::int32_t node : nodes) {
    int copies = 0;
    for (std::int32_t copy = first_copy(node); copy >= 0; copy = copies_[copy].next) ++copies;
    slots = std::max(slots, copies);
  }
  slots = communicator.max(slots);

  const std::size_t slot_size = 2 + width, entry_size = slots * slot_size;
  std::vector<double> sent(nodes.size() * entry_size, -1);
  for (std::size_t entry = 0; entry < nodes.size(); ++entry) {
    std::size_t at = entry * entry_size;
    for (std::int32_t copy = first_copy(nodes[entry]); copy >= 0; copy = copies_[copy].next, at += slot_size) {
      sent[at] = copies_[copy].region;
      sent[at + 1] = copies_[copy].place;
      std::copy_n(&sums[copies_[copy].point * width], width, &sent[at + 2]);
    }
  }
  const auto received = swap_with_neighbours(communicator, space_->halo, sent, static_cast<int>(entry_size));
  for (std::size_t at = 0; at < received.size(); at += slot_size) {
    const std::int32_t point = find_point(nodes[at / entry_size], static_cast<int>(received[at]), received[at + 1]);
    if (point < 0) continue;
    for (std::size_t k = 0; k < width; ++k) sums[point * width + k] += received[at + 2 + k];
  }
}

}  // namespace lobatto::vtk
