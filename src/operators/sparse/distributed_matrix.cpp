#include "operators/sparse/distributed_matrix.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "base/exchange.h"
#include "operators/sparse/product.h"

namespace lobatto {
namespace {

struct RowMove {
  int row;
  OwnedEntry to;
};

/// Returns what the ranks have sent here. `columns` name the local ones.
LooseBlocks send_rows(const DistributedMatrix& matrix, const std::vector<RowMove>& moves,
                      const std::vector<OwnedEntry>& columns) {
  std::vector<int> wanted(moves.size());
  std::ranges::transform(moves, wanted.begin(), &RowMove::row);
  const HostRows rows = rows_of(matrix.local, wanted).download();
  const Index size = matrix.local.shape.block_size();
  Mail<LooseBlocks::Place> places;
  Mail<double> values;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const auto [rank, row] = moves[i].to;
    std::vector<LooseBlocks::Place>& list = places[rank];
    for (Index k = rows.offsets[i]; k < rows.offsets[i + 1]; ++k) list.push_back({row, columns[rows.columns[k]]});
    values[rank].insert(values[rank].end(), rows.values.begin() + rows.offsets[i] * size,
                        rows.values.begin() + rows.offsets[i + 1] * size);
  }
  return {deliver(matrix.communicator, std::move(places)), deliver(matrix.communicator, std::move(values))};
}

/// Sorts and sums the blocks. Their columns join the `ghosts`, where need be.
HostRows compress(const LooseBlocks& blocks, const MatrixShape& shape, int rank, int own_columns,
                  std::vector<OwnedEntry>& ghosts) {
  std::map<OwnedEntry, int> known;
  for (const OwnedEntry& ghost : ghosts) known.emplace(ghost, std::ssize(known));
  std::vector<std::pair<Index, Index>> order;  // the row and the column in one number, and the block
  order.reserve(blocks.places.size());
  for (const auto& [row, column] : blocks.places) {
    int local = column.index;
    if (column.rank != rank) {
      const auto [found, is_new] = known.try_emplace(column, std::ssize(ghosts));
      if (is_new) ghosts.push_back(column);
      local = own_columns + found->second;
    }
    order.emplace_back(Index{row} << 32 | local, std::ssize(order));
  }
  std::ranges::sort(order);
  const Index size = shape.block_size();
  HostRows rows{std::vector<Index>(Index{shape.rows} + 1), {}, {}};
  Index last = -1;
  for (const auto& [place, block] : order) {
    if (std::exchange(last, place) != place) {
      ++rows.offsets[(place >> 32) + 1];
      rows.columns.push_back(static_cast<int>(place & 0xffffffff));
      rows.values.resize(rows.values.size() + size);
    }
    for (Index i = 0; i < size; ++i) rows.values.end()[i - size] += blocks.values[block * size + i];
  }
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  return rows;
}

/// A matrix of so many `rows`: the first `kept_rows` of this one, plus the blocks.
DistributedMatrix with_blocks(const DistributedMatrix& matrix, int kept_rows, int rows, const LooseBlocks& blocks) {
  std::vector<OwnedEntry> ghosts = matrix.ghosts;
  MatrixShape shape = matrix.local.shape;
  shape.rows = rows;
  const HostRows added = compress(blocks, shape, matrix.communicator.rank(), matrix.own_columns(), ghosts);
  shape.columns = matrix.own_columns() + static_cast<int>(ghosts.size());
  return {sum_of(matrix.local, kept_rows, BlockMatrix(matrix.device(), shape, added), shape), std::move(ghosts),
          matrix.communicator};
}

/// Where a rank's share of a vector starts once it is gathered, and how much the rank then has.
struct GatheredShare {
  OwnedEntry start;
  int count = 0;
};

GatheredShare gathered_share(int count, int stride, const Communicator& communicator) {
  const int leader = communicator.rank() / stride * stride;
  MPI_Comm handle = MPI_COMM_NULL;
  MPI_Comm_split(communicator.handle(), leader, 0, &handle);
  const Communicator run(handle);
  const int start = static_cast<int>(run.offset(count)), total = run.sum(count);
  MPI_Comm_free(&handle);
  return {{leader, start}, leader == communicator.rank() ? total : 0};
}

}  // namespace

std::vector<OwnedEntry> DistributedMatrix::column_owners() const {
  std::vector<OwnedEntry> owners(own_columns());
  for (int i = 0; i < own_columns(); ++i) owners[i] = {communicator.rank(), i};
  owners.insert(owners.end(), ghosts.begin(), ghosts.end());
  return owners;
}

DistributedMatrix product(const DistributedMatrix& left, const DistributedMatrix& right) {
  const Communicator& communicator = left.communicator;
  if (!communicator.any(!left.ghosts.empty())) return {product(left.local, right.local), right.ghosts, communicator};
  Mail<RowMove> requests;
  int row = right.rows();
  for (const OwnedEntry& ghost : left.ghosts)
    requests[ghost.rank].push_back({ghost.index, {communicator.rank(), row++}});
  const LooseBlocks fetched = send_rows(right, deliver(communicator, std::move(requests)), right.column_owners());
  DistributedMatrix extended = with_blocks(right, right.rows(), row, fetched);
  return {product(left.local, extended.local), std::move(extended.ghosts), communicator};
}

DistributedMatrix sum_of(const DistributedMatrix& matrix, const LooseBlocks& blocks) {
  return with_blocks(matrix, matrix.rows(), matrix.rows(), blocks);
}

LooseBlocks loose_blocks(const DistributedMatrix& matrix) {
  HostRows rows = matrix.local.download();
  const std::vector<OwnedEntry> columns = matrix.column_owners();
  LooseBlocks blocks{{}, std::move(rows.values)};
  for (int row = 0; row < matrix.rows(); ++row)
    for (Index k = rows.offsets[row]; k < rows.offsets[row + 1]; ++k)
      blocks.places.push_back({row, columns[rows.columns[k]]});
  return blocks;
}

DistributedMatrix transposed(const DistributedMatrix& matrix) {
  return sum_shared_rows({transposed(matrix.local), {}, matrix.communicator}, matrix.ghosts);
}

DistributedMatrix sum_shared_rows(DistributedMatrix shares, std::span<const OwnedEntry> owners) {
  if (!shares.communicator.any(!owners.empty())) return shares;
  const int own_rows = shares.rows() - static_cast<int>(owners.size());
  std::vector<RowMove> moves;
  for (const OwnedEntry& owner : owners) moves.push_back({own_rows + static_cast<int>(moves.size()), owner});
  return with_blocks(shares, own_rows, own_rows, send_rows(shares, moves, shares.column_owners()));
}

DistributedMatrix gathered(DistributedMatrix matrix, int row_stride, int column_stride) {
  if (row_stride == 1 && column_stride == 1) return matrix;
  const Communicator& communicator = matrix.communicator;
  const GatheredShare rows = gathered_share(matrix.rows(), row_stride, communicator);
  const GatheredShare columns = gathered_share(matrix.own_columns(), column_stride, communicator);
  const std::vector<OwnedEntry> names = ask_ranks(
      communicator, matrix.column_owners(), [](const OwnedEntry& column) { return column.rank; },
      [&](const OwnedEntry& column) {
        return OwnedEntry{columns.start.rank, columns.start.index + column.index};
      });
  std::vector<RowMove> moves(matrix.rows());
  for (int row = 0; row < matrix.rows(); ++row) moves[row] = {row, {rows.start.rank, rows.start.index + row}};
  const MatrixShape& shape = matrix.local.shape;
  const DistributedMatrix empty{{matrix.device(), {0, columns.count, shape.height, shape.width}, {}}, {}, communicator};
  return with_blocks(empty, 0, rows.count, send_rows(matrix, moves, names));
}

}  // namespace lobatto
