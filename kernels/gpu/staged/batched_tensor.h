// The tensor basis kernels of `magma`. Each slot is a chain of small matrix products, one a direction, with the tables
// in shared memory. A product is batched over a block's columns: its rows are dealt to the threads end to end, and it
// writes its result where the next one finds the rows that it needs. Nothing is assumed of the tables.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/gpu/staged/arguments.h"
#include "kernels/gpu/staged/layouts.h"
#include "kernels/gpu/staged/line.h"

namespace lobatto::kernels::staged {

/// The batch's table is the values, then the derivatives, each [point][node].
template <class Real, int dimension, int nodes, int points, bool has_values, bool has_gradient, int block_columns>
class BatchedTensor {
 public:
  static LOBATTO_HD void to_points(const Batch& batch) {
    const BatchedTensor thread(batch);
    const Row first = thread.first_row();
    const Row last = thread.last_row();
    Line<Real, nodes> line = {};
    if (first.live) line = load_line<nodes>(static_cast<const Real*>(batch.in) + first.nodes_at, node_lines);
    thread.stage_tables(batch);
#pragma unroll 1
    for (int slot = 0; slot < slots; ++slot) {
      if (first.live)
        store_line(thread.shared_ + first.points_at, 1, times<points>(thread.table(slot, dimension - 1), line));
      barrier();
      if constexpr (dimension == 3) {
        const Row middle = thread.middle_row();
        if (middle.live)
          store_line(
              thread.shared_ + middle.points_at, points,
              times<points>(thread.table(slot, 1), load_line<nodes>(thread.shared_ + middle.nodes_at, middle_stride)));
        barrier();
      }
      if (last.live)
        store_line(static_cast<Real*>(batch.out) + last.points_at + slot * cell_points, point_lines,
                   times<points>(thread.table(slot, 0), load_line<nodes>(thread.shared_ + last.nodes_at, last_stride)));
      if constexpr (dimension == 2) barrier();
    }
  }

  static LOBATTO_HD void to_nodes(const Batch& batch) {
    const BatchedTensor thread(batch);
    const Row first = thread.first_row();
    const Row last = thread.last_row();
    Line<Real, nodes> sum = {};
    thread.stage_tables(batch);
#pragma unroll 1
    for (int slot = 0; slot < slots; ++slot) {
      if (last.live) {
        const Real* in = static_cast<const Real*>(batch.in) + last.points_at + slot * cell_points;
        store_line(thread.shared_ + last.nodes_at, last_stride,
                   transpose_times<nodes>(thread.table(slot, 0), load_line<points>(in, point_lines)));
      }
      barrier();
      if constexpr (dimension == 3) {
        const Row middle = thread.middle_row();
        if (middle.live)
          store_line(thread.shared_ + middle.nodes_at, middle_stride,
                     transpose_times<nodes>(thread.table(slot, 1),
                                            load_line<points>(thread.shared_ + middle.points_at, points)));
        barrier();
      }
      if (first.live)
        sum += transpose_times<nodes>(thread.table(slot, dimension - 1),
                                      load_line<points>(thread.shared_ + first.points_at, 1));
      if constexpr (dimension == 2) barrier();
    }
    if (first.live) store_line(static_cast<Real*>(batch.out) + first.nodes_at, node_lines, sum);
  }

 private:
  static constexpr TensorField sizes{dimension, nodes, points, has_values, has_gradient};
  static constexpr int slots = sizes.slots();
  static constexpr int threads = block_columns * sizes.threads();
  static constexpr int node_lines = sizes.lines(nodes);
  static constexpr int point_lines = sizes.lines(points);
  static constexpr int cell_points = points * point_lines;

  // Shared memory holds the tables; each column's first result, [y][x][z]; and each column's second, [x][y][z].
  static constexpr int table_size = points * nodes;
  static constexpr int first_at = 2 * table_size;
  static constexpr int first_pitch = sizes.first_pitch();
  static constexpr int first_size = sizes.first_size();
  static constexpr int second_at = first_at + block_columns * first_size;
  static constexpr int second_pitch = sizes.second_pitch();
  static constexpr int second_size = sizes.second_size();
  static constexpr int middle_stride = nodes * first_pitch;
  static constexpr int last_stride = dimension == 3 ? second_pitch : first_pitch;

  /// A thread's row of one product: where it starts on the side of the nodes, and on that of the points.
  struct Row {
    bool live;
    int nodes_at;
    int points_at;
  };

  LOBATTO_HD explicit BatchedTensor(const Batch& batch)
      : first_column_(block_index() * block_columns),
        columns_(smaller(block_columns, batch.columns - first_column_)),
        shared_(shared_memory<Real>()) {}

  LOBATTO_HD void stage_tables(const Batch& batch) const {
    for (int i = thread_index(); i < 2 * table_size; i += threads)
      shared_[i] = static_cast<const Real*>(batch.table)[i];
    barrier();
  }

  LOBATTO_HD const Real* table(int slot, int direction) const {
    return shared_ + (slot == direction + (has_values ? 1 : 0) ? table_size : 0);
  }

  LOBATTO_HD Row first_row() const {
    const int column = thread_index() / node_lines;
    const int row = thread_index() % node_lines;
    return {column < columns_, (first_column_ + column) * nodes * node_lines + row,
            first_at + thread_index() * first_pitch};
  }

  LOBATTO_HD Row middle_row() const {
    const int column = thread_index() / (nodes * points);
    const int x = thread_index() / points % nodes;
    const int z = thread_index() % points;
    return {column < columns_, first_at + column * first_size + x * first_pitch + z,
            second_at + column * second_size + x * second_pitch + z};
  }

  LOBATTO_HD Row last_row() const {
    const int column = thread_index() / point_lines;
    const int row = thread_index() % point_lines;
    const int start = dimension == 3 ? second_at + column * second_size : first_at + column * first_size;
    return {column < columns_, start + row, (first_column_ + column) * slots * cell_points + row};
  }

  int first_column_;
  int columns_;
  Real* shared_;
};

}  // namespace lobatto::kernels::staged
