// The tensor basis kernels of `shared`. A column lives in a tile of shared memory, z fastest, and is swept in place
// along each direction by threads that own a line each. The tables are compiled in, as
// constants. The sweeps start along z and end along x, so both ends touch global memory in the order it is stored.
#pragma once

#include "kernels/gpu/launch.h"
#include "kernels/gpu/staged/arguments.h"
#include "kernels/gpu/staged/layouts.h"
#include "kernels/gpu/staged/line.h"
#include "kernels/gpu/team.h"  // LOBATTO_TABLE

namespace lobatto::kernels::staged {

template <class Real, int dimension, int nodes, int points, bool has_values, bool has_gradient, int block_columns>
class SharedTensor {
 public:
  struct Tables {
    const Real* values;  ///< [point][node]
    /// With fewer points than nodes, likewise; else [point][point], from the values at the points.
    const Real* derivatives;
  };

  static LOBATTO_HD void to_points(const Batch& batch, const Tables& tables) {
    const SharedTensor thread(batch);
    const Real* in = static_cast<const Real*>(batch.in) + thread.node_offset();
    Real* out = static_cast<Real*>(batch.out) + thread.point_offset();
    if constexpr (collocates) {
      thread.differentiate(tables, thread.template interpolate<-1>(tables, in), out);
    } else {
      static_for<slots>([&](auto index) LOBATTO_INLINE {
        constexpr int slot = decltype(index)::value;
        constexpr int derived = slot - x_slot;
        if constexpr (slot > 0) barrier();
        const Points line = thread.template interpolate<derived>(tables, in);
        if (thread.within(points, points)) store_line(out + slot * cell_points, point_lines, line);
      });
    }
  }

  static LOBATTO_HD void to_nodes(const Batch& batch, const Tables& tables) {
    const SharedTensor thread(batch);
    const Real* in = static_cast<const Real*>(batch.in) + thread.point_offset();
    Nodes sum = {};
    if constexpr (collocates) {
      sum = thread.template integrate<-1>(tables, thread.sum_derivatives(tables, in));
    } else {
      static_for<slots>([&](auto index) LOBATTO_INLINE {
        constexpr int slot = decltype(index)::value;
        constexpr int derived = slot - x_slot;
        Points line = {};
        if (thread.within(points, points)) line = load_line<points>(in + slot * cell_points, point_lines);
        if constexpr (slot > 0) barrier();
        sum += thread.template integrate<derived>(tables, line);
      });
    }
    if (thread.within(nodes, nodes)) store_line(static_cast<Real*>(batch.out) + thread.node_offset(), node_lines, sum);
  }

 private:
  using Nodes = Line<Real, nodes>;
  using Points = Line<Real, points>;

  static constexpr TensorField sizes{dimension, nodes, points, has_values, has_gradient};
  static constexpr bool collocates = sizes.collocates();
  static constexpr int slots = sizes.slots();
  static constexpr int side = sizes.side();
  static constexpr int column_threads = sizes.threads();
  static constexpr int node_lines = sizes.lines(nodes);
  static constexpr int point_lines = sizes.lines(points);
  static constexpr int cell_points = points * point_lines;
  static constexpr int tile_size = sizes.tile_size();
  static constexpr int pitch = sizes.tile_pitch();
  static constexpr int x_stride = dimension == 3 ? side * pitch : pitch;
  static constexpr int last = dimension - 1;
  static constexpr int x_slot = has_values ? 1 : 0;
  /// In 3D, where the second tile is, from the first.
  static constexpr int second_tile = block_columns * tile_size;

  LOBATTO_HD explicit SharedTensor(const Batch& batch)
      : column_(block_index() * block_columns + thread_index() / column_threads),
        outer_(thread_index() % column_threads / side),
        inner_(thread_index() % side),
        live_(column_ < batch.columns),
        tile_(shared_memory<Real>() + thread_index() / column_threads * tile_size) {}

  LOBATTO_HD bool within(int outer, int inner) const { return live_ && outer_ < outer && inner_ < inner; }
  LOBATTO_HD int node_offset() const { return column_ * nodes * node_lines + outer_ * nodes + inner_; }
  LOBATTO_HD int point_offset() const { return column_ * slots * cell_points + outer_ * points + inner_; }

  // Where this thread's lines start. In 2D `outer_` is 0, and y is the last direction.
  LOBATTO_HD Real* x_line() const { return tile_ + outer_ * pitch + inner_; }
  LOBATTO_HD Real* middle_line() const { return tile_ + outer_ * x_stride + inner_; }
  LOBATTO_HD Real* last_line() const { return tile_ + (outer_ * side + inner_) * pitch; }
  /// Along the last direction too, with x fastest among the threads, as it is among the nodes.
  LOBATTO_HD Real* node_line() const { return tile_ + inner_ * x_stride + outer_ * pitch; }

  template <int derived, int direction>
  static LOBATTO_HD const Real* table(const Tables& tables) {
    return derived == direction ? tables.derivatives : tables.values;
  }

  /// This thread's line along x of the values at the points, or of their derivative in the direction `derived`.
  template <int derived>
  LOBATTO_HD Points interpolate(const Tables& tables, const Real* in) const {
    if (within(nodes, nodes))
      store_line(node_line(), 1, times<points>(table<derived, last>(tables), load_line<nodes>(in, node_lines)));
    barrier();
    if constexpr (dimension == 3) {
      if (within(nodes, points))
        store_line(middle_line(), pitch,
                   times<points>(table<derived, 1>(tables), load_line<nodes>(middle_line(), pitch)));
      barrier();
    }
    if (!within(points, points)) return {};
    return times<points>(table<derived, 0>(tables), load_line<nodes>(x_line(), x_stride));
  }

  /// The transpose of interpolate().
  template <int derived>
  LOBATTO_HD Nodes integrate(const Tables& tables, const Points& line) const {
    if (within(points, points)) store_line(x_line(), x_stride, transpose_times<nodes>(table<derived, 0>(tables), line));
    barrier();
    if constexpr (dimension == 3) {
      if (within(nodes, points))
        store_line(middle_line(), pitch,
                   transpose_times<nodes>(table<derived, 1>(tables), load_line<points>(middle_line(), pitch)));
      barrier();
    }
    if (!within(nodes, nodes)) return {};
    return transpose_times<nodes>(table<derived, last>(tables), load_line<points>(node_line(), 1));
  }

  /// Writes every slot, from the values at the points.
  LOBATTO_HD void differentiate(const Tables& tables, const Points& values, Real* out) const {
    const bool active = within(points, points);
    if (active) {
      store_line(x_line(), x_stride, values);
      if constexpr (has_values) store_line(out, point_lines, values);
      store_line(out + x_slot * cell_points, point_lines, times<points>(tables.derivatives, values));
    }
    barrier();
    if constexpr (dimension == 3) {
      if (active)
        store_line(middle_line() + second_tile, pitch,
                   times<points>(tables.derivatives, load_line<points>(middle_line(), pitch)));
      barrier();
    }
    if (active) store_line(last_line(), 1, times<points>(tables.derivatives, load_line<points>(last_line(), 1)));
    barrier();
    if (!active) return;
    if constexpr (dimension == 3)
      store_line(out + (x_slot + 1) * cell_points, point_lines, load_line<points>(x_line() + second_tile, x_stride));
    store_line(out + (x_slot + last) * cell_points, point_lines, load_line<points>(x_line(), x_stride));
  }

  /// The transpose of differentiate().
  LOBATTO_HD Points sum_derivatives(const Tables& tables, const Real* in) const {
    const bool active = within(points, points);
    Points sum = {};
    if (active) {
      const Points along_x = load_line<points>(in + x_slot * cell_points, point_lines);
      const Points along_last = load_line<points>(in + (x_slot + last) * cell_points, point_lines);
      if constexpr (has_values) sum = load_line<points>(in, point_lines);
      if constexpr (dimension == 3)
        store_line(x_line() + second_tile, x_stride, load_line<points>(in + (x_slot + 1) * cell_points, point_lines));
      store_line(x_line(), x_stride, along_last);
      sum += transpose_times<points>(tables.derivatives, along_x);
    }
    barrier();
    if (active) {
      store_line(last_line(), 1, transpose_times<points>(tables.derivatives, load_line<points>(last_line(), 1)));
      if constexpr (dimension == 3) {
        Real* line = middle_line() + second_tile;
        store_line(line, pitch, transpose_times<points>(tables.derivatives, load_line<points>(line, pitch)));
      }
    }
    barrier();
    if (active) {
      sum += load_line<points>(x_line(), x_stride);
      if constexpr (dimension == 3) sum += load_line<points>(x_line() + second_tile, x_stride);
    }
    return sum;
  }

  int column_;
  int outer_;
  int inner_;
  bool live_;
  Real* tile_;
};

}  // namespace lobatto::kernels::staged
