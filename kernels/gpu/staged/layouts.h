// How the kernels with compile-time sizes share out threads and shared memory. The host sizes its launches from the
// same structs. Sizes count numbers, not bytes. Odd pitches keep neighbouring threads on different banks.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels::staged {

/// A field on a quadrilateral or a hexahedron.
struct TensorField {
  int dimension;
  int nodes;  ///< along a direction
  int points;
  bool has_values;
  bool has_gradient;

  constexpr int slots() const { return (has_values ? 1 : 0) + (has_gradient ? dimension : 0); }
  constexpr int side() const { return larger(nodes, points); }
  /// How many lines cross a cell of this side.
  constexpr int lines(int side) const { return dimension == 3 ? side * side : side; }
  /// Threads for a column: one a line.
  constexpr int threads() const { return lines(side()); }

  /// For `shared`: whether derivatives are taken from the values at the points.
  constexpr bool collocates() const { return has_gradient && points >= nodes; }
  constexpr int tile_pitch() const { return side() | 1; }
  constexpr int tile_size() const { return threads() * tile_pitch(); }
  constexpr int tiles() const { return collocates() ? dimension - 1 : 1; }

  /// For `magma`: the results of the first product, and in 3D of the second.
  constexpr int first_pitch() const { return points | 1; }
  constexpr int first_size() const { return lines(nodes) * first_pitch(); }
  constexpr int second_pitch() const { return points * points + points; }
  constexpr int second_size() const { return dimension == 3 ? nodes * second_pitch() : 0; }
};

/// A block's part of out[column][row] = sum over k of table[k][row] in[column][k]. Its threads form a grid, and each
/// keeps thread_rows by thread_columns sums in registers.
struct Blocking {
  int row_threads;
  int column_threads;
  int thread_rows;
  int thread_columns;
  int depth;  ///< of the panels that pass through shared memory

  constexpr int threads() const { return row_threads * column_threads; }
  constexpr int rows() const { return row_threads * thread_rows; }
  constexpr int columns() const { return column_threads * thread_columns; }
  constexpr int pitch() const { return depth | 1; }
  constexpr int shared_size() const { return depth * rows() + columns() * pitch(); }
};

}  // namespace lobatto::kernels::staged
