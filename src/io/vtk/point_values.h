#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "basis/lanes.h"
#include "io/vtk/points.h"

namespace lobatto::vtk {

/// Gives some cells' values as [point][component], valid until the next call.
using CellValues = std::function<std::span<const Lanes>(const LaneCells& cells)>;
/// Prepares to evaluate something at the same reference points of each cell of a block. Threads call it at once.
using Sampler = std::function<CellValues(int block, std::span<const Point> points)>;

/// Numbers at all points of a piece.
struct PointValues {
  std::unique_ptr<double[]> numbers;  ///< [point][column]
  std::size_t width = 0;
  bool are_sums = false;  ///< the last column then counts the cells that the others are summed over

  /// Some columns of the points from `begin` up to `end`. Sums become means.
  void copy(std::int64_t begin, std::int64_t end, std::size_t first_column, std::size_t columns, double* out) const;
};

/// Evaluates something at a piece's points, which must outlive this. No result depends on the number of threads.
class PointSampler {
 public:
  PointSampler(const PiecePoints& points, Sampler sampler, int components);

  /// The values at the points from `begin` up to `end`, each from the first cell that has it. Threads may call it at
  /// once.
  void sample(std::int64_t begin, std::int64_t end, double* out);

  /// Those at all points.
  PointValues sample();

  /// The sums of the values that this rank's cells around each point have there.
  PointValues sum();

 private:
  /// What each thread has of its own.
  struct Tools {
    std::vector<CellValues> of_blocks;
    std::vector<double> sums;  ///< [slot][column]
  };

  const CellValues& values_of(int block);
  void sample_chunk(const Chunk& chunk, std::span<const Chunk::Index> sources, double* out);
  std::vector<double> sum_chunk(const Chunk& chunk, double* own);

  const PiecePoints* points_;
  Sampler sampler_;
  std::size_t components_;
  tbb::enumerable_thread_specific<Tools> tools_;
};

/// Adds the other ranks' sums. Collective.
void add_neighbours(const PiecePoints& points, PointValues& sums);

}  // namespace lobatto::vtk
