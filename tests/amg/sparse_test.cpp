// Distributed sparse algebra, on the host and on a GPU, against dense matrices that every rank has whole.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <random>
#include <vector>

#include "backends/cpu/host_device.h"
#include "backends/gpu/gpu_device.h"
#include "base/error.h"
#include "operators/sparse/download.h"
#include "runtime/gpu_fixture.h"
#include "solvers/amg/dense_inversion.h"

namespace lobatto::test {
namespace {

struct Dense {
  MatrixShape shape;
  std::vector<double> values = std::vector<double>(Index{shape.rows} * shape.columns * shape.block_size());

  Index rows() const { return Index{shape.rows} * shape.height; }
  Index columns() const { return Index{shape.columns} * shape.width; }
  double& operator()(Index i, Index j) { return values[i * columns() + j]; }
  double operator()(Index i, Index j) const { return values[i * columns() + j]; }
};

/// Small integers, so that all sums are exact. Row 1 is full, and row 2 is empty.
Dense random_blocks(MatrixShape shape, double density, unsigned seed) {
  std::mt19937 generator(seed);
  Dense dense{shape};
  for (int row = 0; row < shape.rows; ++row)
    for (int column = 0; column < shape.columns; ++column) {
      if (row == 2 || (row != 1 && std::ldexp(static_cast<double>(generator()), -32) > density)) continue;
      for (int k = 0; k < shape.block_size(); ++k)
        dense(row * shape.height + k / shape.width, column * shape.width + k % shape.width) = 1.0 + generator() % 9;
    }
  return dense;
}

/// Unequal shares, of which the first is empty on three ranks or more.
int share_start(int count, int rank) {
  const int ranks = Communicator::world().size(), skipped = ranks > 2 ? 1 : 0;
  return static_cast<int>(count * std::pow(std::max(rank - skipped, 0) / static_cast<double>(ranks - skipped), 1.5));
}

/// With the ghosts in descending order.
DistributedMatrix distribute(const Dense& dense, Device& device) {
  const Communicator world = Communicator::world();
  const MatrixShape& shape = dense.shape;
  const int first = share_start(shape.columns, world.rank());
  std::vector<int> columns(share_start(shape.columns, world.rank() + 1) - first);
  std::iota(columns.begin(), columns.end(), first);
  std::vector<OwnedEntry> ghosts;
  for (int rank = world.size() - 1; rank >= 0; --rank) {
    const int start = share_start(shape.columns, rank);
    for (int column = share_start(shape.columns, rank + 1) - 1; rank != world.rank() && column >= start; --column) {
      ghosts.push_back({rank, column - start});
      columns.push_back(column);
    }
  }
  HostRows rows;
  for (Index row = share_start(shape.rows, world.rank()); row < share_start(shape.rows, world.rank() + 1); ++row) {
    for (int local = 0; local < shape.columns; ++local) {
      const Index i = row * shape.height, j = Index{columns[local]} * shape.width;
      if (dense(i, j) == 0) continue;
      rows.columns.push_back(local);
      for (int k = 0; k < shape.block_size(); ++k)
        rows.values.push_back(dense(i + k / shape.width, j + k % shape.width));
    }
    rows.offsets.push_back(std::ssize(rows.columns));
  }
  const MatrixShape local{static_cast<int>(rows.offsets.size()) - 1, shape.columns, shape.height, shape.width};
  return {{device, local, rows}, ghosts, world};
}

std::vector<double> whole(const DistributedMatrix& matrix) {
  const SparseRows rows = download_rows(matrix);
  std::vector<double> values(rows.global_rows * rows.global_columns);
  for (Index row = 0; row < rows.rows(); ++row)
    for (Index k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k) {
      EXPECT_TRUE(k == rows.offsets[row] || rows.columns[k - 1] < rows.columns[k]);
      values[(rows.first_row + row) * rows.global_columns + rows.columns[k]] = rows.values[k];
    }
  matrix.communicator.reduce(std::span(values), MPI_SUM);
  return values;
}

Dense dense_product(const Dense& a, const Dense& b) {
  Dense c{{a.shape.rows, b.shape.columns, a.shape.height, b.shape.width}};
  for (Index i = 0; i < a.rows(); ++i)
    for (Index k = 0; k < a.columns(); ++k)
      for (Index j = 0; a(i, k) != 0 && j < b.columns(); ++j) c(i, j) += a(i, k) * b(k, j);
  return c;
}

class ParallelSparse : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (!GetParam()) {
      device = make_host_device();
      return;
    }
    if (const std::string absence = gpu_absence(vendor_at_hand()); !absence.empty()) GTEST_SKIP() << absence;
    std::shared_ptr<GpuDevice> gpu = open_gpu(vendor_at_hand(), Communicator::world());
    gpu->compiler().finish();
    device = gpu;
  }

  std::shared_ptr<Device> device;
};

/// The scalar product has rows that outgrow a GPU's first two tables.
TEST_P(ParallelSparse, ProductsAreThoseOfDenseMatrices) {
  unsigned seed = 0;
  for (const auto [h, m, w] : {std::array{1, 1, 1}, {3, 3, 6}, {6, 3, 6}, {6, 6, 6}, {2, 2, 3}, {3, 3, 3}}) {
    const Dense a = random_blocks({h == 1 ? 1101 : 37, 29, h, m}, 0.1, ++seed);
    const Dense b = random_blocks({29, h == 1 ? 411 : 23, m, w}, 0.08, ++seed);
    EXPECT_EQ(whole(product(distribute(a, *device), distribute(b, *device))), dense_product(a, b).values)
        << h << m << w;
  }
}

TEST_P(ParallelSparse, TransposesAreThoseOfDenseMatrices) {
  const Dense a = random_blocks({53, 31, 3, 6}, 0.2, 1);
  Dense expected{{31, 53, 6, 3}};
  for (Index i = 0; i < a.rows(); ++i)
    for (Index j = 0; j < a.columns(); ++j) expected(j, i) = a(i, j);
  EXPECT_EQ(whole(transposed(distribute(a, *device))), expected.values);
}

TEST_P(ParallelSparse, GatheringKeepsTheMatrix) {
  const Dense a = random_blocks({41, 19, 2, 3}, 0.2, 1);
  for (const auto [rows, columns] : {std::array{1, 2}, {4, 1}, {2, 4}}) {
    const DistributedMatrix matrix = gathered(distribute(a, *device), rows, columns);
    EXPECT_EQ(whole(matrix), a.values);
    EXPECT_TRUE(Communicator::world().rank() % rows == 0 || matrix.rows() == 0);
    EXPECT_TRUE(Communicator::world().rank() % columns == 0 || matrix.own_columns() == 0);
  }
}

/// The inverse of the second difference is min(i, j) (n + 1 - max(i, j)) / (n + 1), counting from 1.
TEST_P(ParallelSparse, DenseInverseIsTheGreensFunction) {
  constexpr int n = 77, first = 30, count = 40;
  const auto unit = [](int i) { return std::pow(10, i % 7 * 3); };
  std::vector<double> matrix(Index{n} * n);
  for (int i = 0; i < n; ++i)
    for (int j = std::max(i - 1, 0); j < std::min(i + 2, n); ++j)
      matrix[i * n + j] = (i == j ? 2 : -1) * unit(i) * unit(j);
  const std::vector<double> rows = amg::rows_of_inverse(*device, matrix, n, first, count).download();
  for (int i = first; i < first + count; ++i)
    for (int j = 0; j < n; ++j)
      EXPECT_NEAR(rows[(i - first) * n + j] * unit(i) * unit(j),
                  (std::min(i, j) + 1.0) * (n - std::max(i, j)) / (n + 1), 1e-11);
  matrix[0] /= 4;
  EXPECT_THROW(amg::rows_of_inverse(*device, matrix, n, 0, n), Error);
}

INSTANTIATE_TEST_SUITE_P(Devices, ParallelSparse, testing::Bool(),
                         [](const auto& test) { return test.param ? "Gpu" : "Host"; });

}  // namespace
}  // namespace lobatto::test
