#include "io/vtk/point_values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <type_traits>
#include <utility>

#include "base/threads.h"
#include "space/numbering_halo.h"

namespace lobatto::vtk {
namespace {

/// Adds the values of some cells, and 1 for each, to the sums of their slots.
template <class Count>
void add_to_slots(std::span<const Lanes> values, Count components, const Chunk::Index* slots, int cells, double* sums) {
  const std::size_t points = values.size() / components;
  for (int lane = 0; lane < cells; ++lane)
    for (std::size_t point = 0; point < points; ++point) {
      double* row = sums + *slots++ * (components + 1);
      for (std::size_t k = 0; k < components; ++k) row[k] += values[point * components + k].lane[lane];
      row[components] += 1;
    }
}

/// Calls work(count), with a constant for the common counts, so that short loops unroll.
template <class Work>
void with_count(std::size_t count, const Work& work) {
  if (count == 1) return work(std::integral_constant<std::size_t, 1>());
  if (count == 3) return work(std::integral_constant<std::size_t, 3>());
  work(count);
}

}  // namespace

void PointValues::copy(std::int64_t begin, std::int64_t end, std::size_t first_column, std::size_t columns,
                       double* out) const {
  with_count(columns, [&](auto count) {
    for (const double* row = numbers.get() + begin * width; row != numbers.get() + end * width; row += width) {
      const double cells = are_sums ? row[width - 1] : 1;
      for (std::size_t k = 0; k < count; ++k) *out++ = are_sums ? row[first_column + k] / cells : row[first_column + k];
    }
  });
}

PointSampler::PointSampler(const PiecePoints& points, Sampler sampler, int components)
    : points_(&points), sampler_(std::move(sampler)), components_(components) {}

const CellValues& PointSampler::values_of(int block) {
  std::vector<CellValues>& all = tools_.local().of_blocks;
  all.resize(points_->space().mesh->blocks.size());
  if (!all[block]) all[block] = sampler_(block, points_->layout(block).points);
  return all[block];
}

/// Cells that are the first to have none of their points are passed over.
void PointSampler::sample_chunk(const Chunk& chunk, std::span<const Chunk::Index> sources, double* out) {
  const CellValues& evaluate = values_of(chunk.block);
  const int size = static_cast<int>(points_->layout(chunk.block).points.size());
  while (!sources.empty()) {
    std::array<int, lane_count> cells{};
    std::array<std::size_t, lane_count> ends{};
    std::size_t count = 0;
    for (std::size_t end = 0; count < lane_count && end < sources.size(); ends[count++] = end) {
      const int cell = sources[end] / size;
      while (end < sources.size() && sources[end] < (cell + 1) * size) ++end;
      cells[count] = chunk.first_cell + cell;
    }
    const Lanes* values = evaluate(LaneCells(std::span(cells).first(count))).data();
    with_count(components_, [&](auto components) {
      for (std::size_t lane = 0, next = 0; lane < count; ++lane)
        for (const int first = (cells[lane] - chunk.first_cell) * size; next < ends[lane]; ++next)
          for (std::size_t k = 0; k < components; ++k)
            *out++ = values[(sources[next] - first) * components + k].lane[lane];
    });
    sources = sources.subspan(ends[count - 1]);
  }
}

void PointSampler::sample(std::int64_t begin, std::int64_t end, double* out) {
  const std::span<const Chunk> chunks = points_->chunks();
  for (auto chunk = std::ranges::upper_bound(chunks, begin, {}, &Chunk::first_point) - 1; begin < end; ++chunk) {
    const std::int64_t skipped = begin - chunk->first_point;
    const std::int64_t count = std::min(end - begin, std::ssize(chunk->sources) - skipped);
    sample_chunk(*chunk, std::span(chunk->sources).subspan(skipped, count), out);
    out += count * components_;
    begin += count;
  }
}

PointValues PointSampler::sample() {
  PointValues values{std::make_unique_for_overwrite<double[]>(points_->count() * components_), components_};
  for_each_index(std::ssize(points_->chunks()), 1, [&](std::int64_t index) {
    const Chunk& chunk = points_->chunks()[index];
    sample_chunk(chunk, chunk.sources, values.numbers.get() + chunk.first_point * components_);
  });
  return values;
}

/// Stores the sums at the chunk's own points, and returns those at the borrowed ones.
std::vector<double> PointSampler::sum_chunk(const Chunk& chunk, double* own) {
  const CellValues& evaluate = values_of(chunk.block);
  const std::size_t width = components_ + 1, size = points_->layout(chunk.block).points.size();
  std::vector<double>& sums = tools_.local().sums;
  sums.assign(chunk.points.size() * width, 0);
  for (int first = 0; first < chunk.cell_count; first += lane_count) {
    std::array<int, lane_count> list{};
    std::iota(list.begin(), list.end(), chunk.first_cell + first);
    const LaneCells cells(
        std::span<const int>{list.data(), static_cast<std::size_t>(std::min(lane_count, chunk.cell_count - first))});
    with_count(components_, [&](auto components) {
      add_to_slots(evaluate(cells), components, &chunk.slots[first * size], cells.count, sums.data());
    });
  }
  for (const Chunk::Index source : chunk.sources) own = std::copy_n(&sums[chunk.slots[source] * width], width, own);
  std::vector<double> borrowed(chunk.borrowed.size() * width);
  for (std::size_t i = 0; i < chunk.borrowed.size(); ++i)
    std::copy_n(&sums[chunk.borrowed[i] * width], width, &borrowed[i * width]);
  return borrowed;
}

PointValues PointSampler::sum() {
  const std::span<const Chunk> chunks = points_->chunks();
  const std::size_t width = components_ + 1;
  PointValues sums{std::make_unique_for_overwrite<double[]>(points_->count() * width), width, true};
  std::vector<std::vector<double>> borrowed(chunks.size());
  for_each_index(std::ssize(chunks), 1, [&](std::int64_t index) {
    borrowed[index] = sum_chunk(chunks[index], sums.numbers.get() + chunks[index].first_point * width);
  });
  // Each range of points takes what the chunks have for it, in their order.
  for_each_range(
      points_->count(), points_->count() / (4 * thread_count()) + 1, [&](std::int64_t begin, std::int64_t end) {
        for (std::size_t index = 0; index < chunks.size(); ++index) {
          const Chunk& chunk = chunks[index];
          const auto point_of = [&](Chunk::Index slot) -> std::int64_t { return chunk.points[slot]; };
          std::size_t i = std::ranges::lower_bound(chunk.borrowed, begin, {}, point_of) - chunk.borrowed.begin();
          for (; i < chunk.borrowed.size() && point_of(chunk.borrowed[i]) < end; ++i)
            for (std::size_t k = 0; k < width; ++k)
              sums.numbers[point_of(chunk.borrowed[i]) * width + k] += borrowed[index][i * width + k];
        }
      });
  return sums;
}

/// Ranks have different points at a node, so each sends all of its own, labelled, in slots that unused ones fill with
/// the region -1.
void add_neighbours(const PiecePoints& points, PointValues& sums) {
  const Space& space = points.space();
  const Communicator& communicator = space.mesh->communicator;
  const std::size_t entries = space.halo.nodes.size(), width = sums.width;
  int slots = 0;
  for (std::size_t entry = 0; entry < entries; ++entry)
    slots = std::max(slots, static_cast<int>(points.on_halo(entry).size()));
  slots = communicator.max(slots);

  const std::size_t slot_size = 2 + width, entry_size = slots * slot_size;
  std::vector<double> sent(entries * entry_size, -1);
  for (std::size_t entry = 0; entry < entries; ++entry) {
    double* slot = &sent[entry * entry_size];
    for (const HaloPoint& own : points.on_halo(entry)) {
      *slot++ = own.region;
      *slot++ = own.place;
      slot = std::copy_n(&sums.numbers[own.point * width], width, slot);
    }
  }
  const auto received = swap_with_neighbours(communicator, space.halo, sent, static_cast<int>(entry_size));
  for (std::size_t at = 0; at < received.size(); at += slot_size)
    for (const HaloPoint& own : points.on_halo(at / entry_size)) {
      if (own.region != received[at] || std::abs(own.place - received[at + 1]) > points.tolerance()) continue;
      for (std::size_t k = 0; k < width; ++k) sums.numbers[own.point * width + k] += received[at + 2 + k];
    }
}

}  // namespace lobatto::vtk
