// Loops over numbers that belong to cells, or to their quadrature points.
#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// y = A x in each cell from `first_cell` on, with one index for each row.
struct MultiplyInCells {
  static constexpr const char* header = "kernels/loops/cell_data.h";
  double* y;             ///< [cell][row]
  const double* matrix;  ///< [cell][column][row]
  const double* x;       ///< [cell][column]
  int rows, columns;
  int matrix_stride;  ///< 0 if all cells have the same matrix
  int first_cell;

  LOBATTO_HD void operator()(Index i) const {
    const Index cell = first_cell + static_cast<int>(i) / rows;
    const int row = static_cast<int>(i) % rows;
    const double* entries = matrix + cell * matrix_stride + row;
    double sum = 0;
    for (Index column = 0; column < columns; ++column) sum += entries[column * rows] * x[cell * columns + column];
    y[cell * rows + row] = sum;
  }
};

/// Point data, as kernels/term_arguments.h lays them out.
struct PointLayout {
  double* numbers;
  int points, width;
  int lanes;  ///< 0 on a GPU

  LOBATTO_HD double& at(Index cell, int point, int number) const {
    if (lanes == 0) return numbers[(cell * width + number) * points + point];
    return numbers[((cell / lanes * points + point) * width + number) * lanes + cell % lanes];
  }
};

/// Copies the point data of some cells to a list or from it, with one index for each point.
struct CopyPointData {
  static constexpr const char* header = "kernels/loops/cell_data.h";
  PointLayout stored;
  double* listed;  ///< [cell of the list][point][number]
  const int* cells;
  const int* stored_points;  ///< where `stored` has each point of the list
  bool reads_list;

  LOBATTO_HD void operator()(Index i) const {
    for (int number = 0; number < stored.width; ++number) {
      double& kept = stored.at(cells[i / stored.points], stored_points[i % stored.points], number);
      double& copy = listed[i * stored.width + number];
      (reads_list ? kept : copy) = reads_list ? copy : kept;
    }
  }
};

/// The largest value in each cell of one of the point data, or else 0.
struct LargestInCells {
  static constexpr const char* header = "kernels/loops/cell_data.h";
  double* largest;
  PointLayout stored;
  int number;

  LOBATTO_HD void operator()(Index cell) const {
    double found = 0;
    for (int point = 0; point < stored.points; ++point) found = larger(found, stored.at(cell, point, number));
    largest[cell] = found;
  }
};

}  // namespace lobatto::kernels
