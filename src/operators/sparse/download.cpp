#include "operators/sparse/download.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "operators/sparse/ghost_columns.h"

namespace lobatto {
namespace {

/// The global number of each local scalar column, or -1 if it is left out.
std::vector<std::int64_t> column_numbers(const DistributedMatrix& matrix, std::span<const int> left_out) {
  const int width = matrix.local.shape.width;
  const Index own = Index{matrix.own_columns()} * width;
  std::vector<double> numbers(Index{matrix.local.shape.columns} * width);
  std::iota(numbers.begin(), numbers.begin() + own, static_cast<double>(matrix.communicator.offset(own)));
  for (const int column : left_out)
    if (column < own) numbers[column] = -1;
  if (matrix.communicator.size() > 1) {
    Array<double> on_device(matrix.device(), numbers);
    GhostColumns(matrix).fill(on_device, width);
    numbers = on_device.download();
  }
  return {numbers.begin(), numbers.end()};
}

void sort_row(SparseRows& matrix, Index row) {
  const Index first = matrix.offsets[row], end = matrix.offsets[row + 1];
  if (std::is_sorted(matrix.columns.begin() + first, matrix.columns.begin() + end)) return;
  std::vector<std::pair<std::int64_t, double>> entries;
  for (Index k = first; k < end; ++k) entries.emplace_back(matrix.columns[k], matrix.values[k]);
  std::ranges::sort(entries);
  for (Index k = first; k < end; ++k) std::tie(matrix.columns[k], matrix.values[k]) = entries[k - first];
}

}  // namespace

SparseRows download_rows(const DistributedMatrix& matrix, const LeftOut& left_out) {
  const MatrixShape& shape = matrix.local.shape;
  const Index count = Index{shape.rows} * shape.height;
  const std::vector<std::int64_t> numbers = column_numbers(matrix, left_out.columns);
  std::vector<char> is_left_out(count);
  for (const int row : left_out.rows)
    if (row < count) is_left_out[row] = 1;
  HostRows copy;
  kernels::MatrixView rows = matrix.local.view();
  if (!matrix.device().is_host()) {
    copy = matrix.local.download();
    rows = {shape.rows, shape.height, shape.width, copy.offsets.data(), copy.columns.data(), copy.values.data()};
  }

  SparseRows result;
  result.global_rows = matrix.communicator.sum(count);
  result.global_columns = matrix.communicator.sum(Index{matrix.own_columns()} * shape.width);
  result.first_row = matrix.communicator.offset(count);
  const auto visit_row = [&](Index row, const auto& visit) {
    const Index node = row / shape.height, line = row % shape.height;
    if (is_left_out[row]) {
      if (left_out.but_for_diagonal)
        visit(result.first_row + row, rows.block(rows.find(node, static_cast<int>(node)))[line * (shape.width + 1)]);
      return;
    }
    for (Index k = rows.offsets[node]; k < rows.offsets[node + 1]; ++k)
      for (int j = 0; j < shape.width; ++j)
        if (const std::int64_t column = numbers[Index{rows.columns[k]} * shape.width + j]; column >= 0)
          visit(column, rows.block(k)[line * shape.width + j]);
  };
  result.offsets.resize(count + 1);
  for_each_index(count, 4096, [&](Index row) {
    visit_row(row, [&](std::int64_t /*column*/, double /*value*/) { ++result.offsets[row + 1]; });
  });
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.columns.resize(result.offsets.back());
  result.values.resize(result.offsets.back());
  for_each_index(count, 4096, [&](Index row) {
    Index next = result.offsets[row];
    visit_row(row, [&](std::int64_t column, double value) {
      result.columns[next] = column;
      result.values[next++] = value;
    });
    if (!matrix.ghosts.empty()) sort_row(result, row);
  });
  return result;
}

}  // namespace lobatto
