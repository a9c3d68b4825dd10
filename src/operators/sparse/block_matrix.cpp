#include "operators/sparse/block_matrix.h"

#include <utility>

#include "kernels/loops/rows.h"

namespace lobatto {
namespace {

void scan_runs(Array<Index>& numbers) {
  Device& device = numbers.device();
  const Index runs = range_count(numbers.size(), kernels::scan_run);
  Array<Index> starts;
  if (runs > 1) {
    starts = Array<Index>(device, runs);
    device.for_each(runs, kernels::TotalOfRun{{}, numbers.data(), numbers.size(), starts.data()});
    scan_runs(starts);
  }
  device.for_each(runs, kernels::ScanRun{{}, numbers.data(), numbers.size(), starts.data()});
}

}  // namespace

Index sum_up(Array<Index>& numbers) {
  Index* last = numbers.data() + numbers.size() - 1;
  numbers.device().zero(last, sizeof(Index));
  scan_runs(numbers);
  Index total = 0;
  numbers.device().download(&total, last, sizeof total);
  return total;
}

BlockMatrix::BlockMatrix(MatrixShape sizes, Array<Index> lengths)
    : shape(sizes),
      offsets(std::move(lengths)),
      columns(device(), sum_up(offsets)),
      values(device(), entries() * shape.block_size()) {}

BlockMatrix::BlockMatrix(Device& device, MatrixShape sizes, const HostRows& rows)
    : shape(sizes), offsets(device, rows.offsets), columns(device, rows.columns), values(device, rows.values) {}

void BlockMatrix::reset_blocks(int height, int width) {
  shape.height = height;
  shape.width = width;
  values = {};
  values = Array<double>::zeros(device(), entries() * shape.block_size());
}

BlockMatrix copy_of(const BlockMatrix& matrix) {
  BlockMatrix copy(matrix.device(), matrix.shape, {});
  const auto clone = [&]<class T>(const Array<T>& from, Array<T>& to) {
    to = Array<T>(matrix.device(), from.size());
    to.copy_from(from);
  };
  clone(matrix.offsets, copy.offsets);
  clone(matrix.columns, copy.columns);
  clone(matrix.values, copy.values);
  return copy;
}

BlockMatrix transposed(const BlockMatrix& matrix) {
  Device& device = matrix.device();
  const MatrixShape& shape = matrix.shape;
  auto lengths = Array<Index>::zeros(device, Index{shape.columns} + 1);
  device.for_each(matrix.entries(), kernels::ListByColumn{{}, matrix.columns.data(), lengths.data(), nullptr, nullptr});
  BlockMatrix result({shape.columns, shape.rows, shape.width, shape.height}, std::move(lengths));
  const Index* starts = result.offsets.data();
  auto counts = Array<Index>::zeros(device, shape.columns);
  kernels::PlaceTransposed place{{}, matrix.view(), starts, nullptr, result.columns.data(), result.values.data()};
  if (device.is_host()) {  // one thread meets the entries in order, and needs no lists
    for (int row = 0; row < shape.rows; ++row)
      for (Index entry = matrix.offsets.data()[row]; entry < matrix.offsets.data()[row + 1]; ++entry) {
        const int column = matrix.columns.data()[entry];
        place.move(row, entry, starts[column] + counts.data()[column]++);
      }
    return result;
  }
  Array<Index> lists(device, matrix.entries());
  device.for_each(lists.size(), kernels::ListByColumn{{}, matrix.columns.data(), counts.data(), starts, lists.data()});
  place.lists = lists.data();
  for_each_entry(matrix, place);
  return result;
}

BlockMatrix sum_of(const BlockMatrix& left, int left_rows, const BlockMatrix& right, MatrixShape shape) {
  kernels::SumOfRows rule{{}, left.view(), right.view()};
  rule.left.rows = left_rows;
  return build_rows(left.device(), shape, rule);
}

BlockMatrix rows_of(const BlockMatrix& matrix, std::span<const int> rows) {
  const Array<int> wanted(matrix.device(), rows);
  MatrixShape shape = matrix.shape;
  shape.rows = static_cast<int>(rows.size());
  return build_rows(matrix.device(), shape, kernels::PartOfRows{{}, matrix.view(), wanted.data(), 0, shape.columns});
}

BlockMatrix columns_of(const BlockMatrix& matrix, int first, int end) {
  return build_rows(matrix.device(), matrix.shape, kernels::PartOfRows{{}, matrix.view(), nullptr, first, end});
}

void scale_blocks(const double* left, BlockMatrix& matrix, const double* right) {
  for_each_entry(matrix, kernels::ScaleBlocks{{}, matrix.writable(), left, right});
}

}  // namespace lobatto
