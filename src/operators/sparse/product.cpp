#include "operators/sparse/product.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "backends/vectorised.h"
#include "kernels/loops/sparse_product.h"

namespace lobatto {
namespace {

using kernels::MatrixView;

/// Each range of rows needs an array as long as a row could be, so there are few.
Index product_grain(int rows) { return std::max<Index>(256, range_count(rows, Index{2} * thread_count() - 1)); }

/// Gustavson's method: a mark for each column says which row last met it.
void collect_columns(MatrixView left, MatrixView right, int columns, Index begin, Index end, Index* lengths,
                     std::vector<int>& found) {
  std::vector<int> marks(columns, -1);
  std::vector<int> row_columns(Index{columns} + 1);
  for (auto row = static_cast<int>(begin); row < end; ++row) {
    int length = 0;
    for (Index k = left.offsets[row]; k < left.offsets[row + 1]; ++k)
      for (Index m = right.offsets[left.columns[k]], last = right.offsets[left.columns[k] + 1]; m < last; ++m) {
        row_columns[length] = right.columns[m];
        length += std::exchange(marks[right.columns[m]], row) != row ? 1 : 0;
      }
    std::sort(row_columns.begin(), row_columns.begin() + length);
    found.insert(found.end(), row_columns.begin(), row_columns.begin() + length);
    lengths[row] = length;
  }
}

BlockMatrix pattern_on_host(const BlockMatrix& left, const BlockMatrix& right, MatrixShape shape) {
  const Index grain = product_grain(shape.rows);
  std::vector<std::vector<int>> found(range_count(shape.rows, grain));
  Array<Index> lengths(left.device(), Index{shape.rows} + 1);
  for_each_range(shape.rows, grain, [&](Index begin, Index end) {
    collect_columns(left.view(), right.view(), shape.columns, begin, end, lengths.data(), found[begin / grain]);
  });
  BlockMatrix pattern(shape, std::move(lengths));
  for_each_index(std::ssize(found), 1, [&](Index range) {
    std::ranges::copy(found[range], pattern.columns.data() + pattern.offsets.data()[range * grain]);
  });
  return pattern;
}

BlockMatrix pattern_on_gpu(const BlockMatrix& left, const BlockMatrix& right, MatrixShape shape) {
  Device& device = left.device();
  const Index count = Index{shape.rows} + 1;
  Array<Index> sizes(device, count), starts(device, count), lengths(device, count);
  device.for_each(shape.rows, kernels::SizeTables{{}, left.view(), right.view(), sizes.data()});
  Array<int> slots;
  do {
    starts.copy_from(sizes);
    slots = {};
    slots = Array<int>::zeros(device, sum_up(starts));
    lengths.zero();
    for_each_entry(
        left, kernels::CollectColumns{{}, left.view(), right.view(), {starts.data(), slots.data()}, lengths.data()});
  } while (device.sum(shape.rows, kernels::GrowFullTables{{}, lengths.data(), sizes.data()})[0] > 0);
  BlockMatrix pattern(shape, std::move(lengths));
  const kernels::SortColumns sort{{}, {starts.data(), slots.data()}, pattern.offsets.data(), pattern.columns.data()};
  device.for_each(slots.size(), kernels::AtEntries<kernels::SortColumns>{starts.data(), shape.rows, sort});
  return pattern;
}

/// c += a b
LOBATTO_HD void add_block_product(Index h, Index m, Index w, const double* a, const double* b, double* c) {
  for (Index i = 0; i < h; ++i) {
    double line[kernels::largest_block];
    for (Index j = 0; j < w; ++j) line[j] = c[i * w + j];
    for (Index l = 0; l < m; ++l)
      for (Index j = 0; j < w; ++j) line[j] += a[i * m + l] * b[l * w + j];
    for (Index j = 0; j < w; ++j) c[i * w + j] = line[j];
  }
}

/// The blocks are h by m on the left, and m by w on the right. Sizes of 0 are taken from the matrices.
template <int fixed_h, int fixed_m, int fixed_w>
LOBATTO_VECTORISED void add_products(MatrixView left, MatrixView right, kernels::BlockRows<double> result, Index begin,
                                     Index end, int* __restrict places) {
  const Index h = fixed_h ? fixed_h : left.height, m = fixed_m ? fixed_m : left.width;
  const Index w = fixed_w ? fixed_w : right.width;
  for (Index row = begin; row < end; ++row) {
    for (int k = 0; k < result.length(row); ++k) places[result.columns[result.offsets[row] + k]] = k;
    double* sums = result.block(result.offsets[row]);
    std::fill_n(sums, result.length(row) * h * w, 0.0);
    for (Index k = left.offsets[row]; k < left.offsets[row + 1]; ++k) {
      const double* a = left.values + k * h * m;
      for (Index n = right.offsets[left.columns[k]], last = right.offsets[left.columns[k] + 1]; n < last; ++n) {
        add_block_product(h, m, w, a, right.values + n * m * w, sums + places[right.columns[n]] * h * w);
      }
    }
  }
}

void values_on_host(MatrixView left, MatrixView right, BlockMatrix& result) {
  const kernels::BlockRows<double> rows = result.writable();
  for_each_range(rows.rows, product_grain(rows.rows), [&](Index begin, Index end) {
    std::vector<int> places(result.shape.columns);
    switch (100 * left.height + 10 * left.width + right.width) {
      case 111: return add_products<1, 1, 1>(left, right, rows, begin, end, places.data());
      case 333: return add_products<3, 3, 3>(left, right, rows, begin, end, places.data());
      case 336: return add_products<3, 3, 6>(left, right, rows, begin, end, places.data());
      case 636: return add_products<6, 3, 6>(left, right, rows, begin, end, places.data());
      case 666: return add_products<6, 6, 6>(left, right, rows, begin, end, places.data());
      default: return add_products<0, 0, 0>(left, right, rows, begin, end, places.data());
    }
  });
}

BlockMatrix with_pattern_of_product(const BlockMatrix& left, const BlockMatrix& right, int height, int width) {
  const MatrixShape shape{left.shape.rows, right.shape.columns, height, width};
  return left.device().is_host() ? pattern_on_host(left, right, shape) : pattern_on_gpu(left, right, shape);
}

}  // namespace

BlockMatrix pattern_of_product(const BlockMatrix& left, const BlockMatrix& right) {
  return with_pattern_of_product(left, right, 0, 0);
}

BlockMatrix product(const BlockMatrix& left, const BlockMatrix& right) {
  BlockMatrix result = with_pattern_of_product(left, right, left.shape.height, right.shape.width);
  if (left.device().is_host()) {
    values_on_host(left.view(), right.view(), result);
  } else {
    left.device().for_each(result.entries() * result.shape.height,
                           kernels::ProductValues{{}, left.view(), right.view(), result.writable()});
  }
  return result;
}

}  // namespace lobatto
