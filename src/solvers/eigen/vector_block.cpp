#include "solvers/eigen/vector_block.h"

#include <algorithm>
#include <vector>

#include "kernels/loops/eigen.h"

namespace lobatto {
namespace {

/// On the host, BLAS is several times as fast as our loops. It takes pieces of the vectors that fit the cache.
constexpr Index piece_rows = 512;

void copy_piece(VectorBlock vectors, Index first, Index end, SmallMatrix& piece) {
  piece.resize(std::min(piece_rows, end - first), std::ssize(vectors));
  for (int j = 0; j < piece.cols(); ++j) std::copy_n(vectors[j].data() + first, piece.rows(), piece.col(j).data());
}

SmallMatrix products_by_blas(const Dofs& dofs, VectorBlock left, VectorBlock right) {
  SmallMatrix products = SmallMatrix::Zero(std::ssize(left), std::ssize(right)), lefts, rights;
  for (Index first = 0; first < dofs.owned_size() && products.size() > 0; first += piece_rows) {
    copy_piece(left, first, dofs.owned_size(), lefts);
    copy_piece(right, first, dofs.owned_size(), rights);
    products += transposed_times(lefts, rights);
  }
  dofs.communicator().reduce(std::span(products.data(), products.size()), MPI_SUM);
  return products;
}

void combine_by_blas(const Dofs& dofs, VectorBlock inputs, const SmallMatrix& coefficients, VectorBlock outputs) {
  const SmallMatrix transpose = coefficients.transpose();
  SmallMatrix piece;
  for (Index first = 0; first < dofs.size(); first += piece_rows) {
    copy_piece(inputs.first(coefficients.rows()), first, dofs.size(), piece);
    const SmallMatrix combined = times_transposed(piece, transpose);
    for (int j = 0; j < combined.cols(); ++j)
      std::copy_n(combined.col(j).data(), piece.rows(), outputs[j].data() + first);
  }
}

/// The entries of leftᵀ right whose row is at most `first` beyond their column. The others may be left 0.
SmallMatrix upper_products(const Dofs& dofs, VectorBlock left, VectorBlock right, int first) {
  if (dofs.device().is_host()) return products_by_blas(dofs, left, right);
  using kernels::DotTile;
  constexpr int side = DotTile::side;
  const int rows = static_cast<int>(left.size());
  const int columns = static_cast<int>(right.size());
  std::vector<std::array<int, 2>> corners;  // of the tiles that reach the diagonal or above
  for (int column = 0; column < columns; column += side)
    for (int row = 0; row < std::min(rows, first + column + side); row += side) corners.push_back({row, column});

  // Only the totals cross to the host, and they are waited for once.
  Array<double> on_device(dofs.device(), std::ssize(corners) * DotTile::sums);
  double* place = on_device.data();
  for (const auto& [row, column] : corners) {
    DotTile tile{};
    for (int k = 0; k < side; ++k) {
      tile.left[k] = left[std::min(row + k, rows - 1)].data();
      tile.right[k] = right[std::min(column + k, columns - 1)].data();
    }
    dofs.device().sum_into(dofs.owned_size(), tile, place);
    place += DotTile::sums;
  }
  std::vector<double> totals = on_device.download();
  dofs.communicator().reduce(std::span(totals), MPI_SUM);

  SmallMatrix products = SmallMatrix::Zero(rows, columns);
  for (std::size_t k = 0; k < totals.size(); ++k) {
    const auto [row, column] = corners[k / DotTile::sums];
    const int i = row + static_cast<int>(k / side % side);
    const int j = column + static_cast<int>(k % side);
    if (i < rows && j < columns && i <= first + j) products(i, j) = totals[k];
  }
  return products;
}

}  // namespace

std::vector<Array<double>> new_vectors(const Dofs& dofs, int count) {
  std::vector<Array<double>> vectors;
  dofs.communicator().together([&] {
    for (int i = 0; i < count; ++i) vectors.emplace_back(dofs.device(), dofs.size());
  });
  return vectors;
}

void fill_with_balanced_noise(Dofs& dofs, const Array<double>& diagonal, int index, Array<double>& vector) {
  const Index first_key = index * dofs.global_size() + dofs.space().first_global * dofs.components();
  dofs.device().for_each(dofs.owned_size(), kernels::BalancedNoise{{}, vector.data(), diagonal.data(), first_key});
  dofs.spread_owned(vector);
  dofs.zero_fixed(vector);
}

SmallMatrix symmetric_products(const Dofs& dofs, VectorBlock left, VectorBlock right) {
  const int first = static_cast<int>(left.size() - right.size());
  SmallMatrix products = upper_products(dofs, left, right, first);
  for (int j = 0; j < products.cols(); ++j)
    for (int i = 0; i < j; ++i) products(first + j, i) = products(first + i, j);
  return products;
}

SmallMatrix all_products(const Dofs& dofs, VectorBlock left, VectorBlock right) {
  return upper_products(dofs, left, right, static_cast<int>(left.size()));
}

void combine_columns(const Dofs& dofs, VectorBlock inputs, const SmallMatrix& coefficients, VectorBlock outputs) {
  // BLAS may round a row by its place, and the copies of a shared node must stay equal.
  if (dofs.device().is_host() && dofs.communicator().size() == 1 && coefficients.size() > 0)
    return combine_by_blas(dofs, inputs, coefficients, outputs);
  using kernels::CombinationTile;
  constexpr int width = CombinationTile::width;
  const int count = static_cast<int>(coefficients.rows());
  const int columns = static_cast<int>(coefficients.cols());
  std::vector<const double*> pointers;
  for (const Array<double>& input : inputs) pointers.push_back(input.data());
  std::vector<double> tiled(Index{(columns + width - 1) / width} * count * width);
  for (int j = 0; j < columns; ++j)
    for (int k = 0; k < count; ++k) tiled[(Index{j / width} * count + k) * width + j % width] = coefficients(k, j);

  const Array<const double*> table(dofs.device(), pointers);
  const Array<double> numbers(dofs.device(), tiled);
  for (int first = 0; first < columns; first += width) {
    CombinationTile tile{{}, {}, table.data(), numbers.data() + Index{first} * count, count};
    for (int j = first; j < std::min(columns, first + width); ++j) tile.outputs[j - first] = outputs[j].data();
    dofs.device().for_each(dofs.size(), tile);
  }
}

}  // namespace lobatto
