#include "operators/local_matrix.h"

#include <algorithm>
#include <limits>

#include "base/error.h"

namespace lobatto {
namespace {

constexpr int rows_tag = 72;

struct Entry {
  std::int64_t row;
  std::int64_t column;
  double value;
};

std::vector<char> fixed_flags(const Dofs& dofs) {
  std::vector<char> flags(dofs.size());
  for (const int entry : dofs.fixed()) flags[entry] = 1;
  return flags;
}

/// Reads the local matrix a row at a time, in global numbers.
class RowReader {
 public:
  RowReader(const NodePattern& pattern, std::span<const double> values, double factor, const Dofs& trial,
            const Dofs& test)
      : pattern_(pattern),
        values_(values),
        factor_(factor),
        trial_(trial),
        test_(test),
        fixed_columns_(fixed_flags(trial)),
        fixed_rows_(fixed_flags(test)) {}

  bool is_fixed(Index row) const { return fixed_rows_[row] != 0; }

  void append(Index row, std::vector<Entry>& entries) const {
    if (is_fixed(row)) return;
    const int height = test_.components();
    const int width = trial_.components();
    const auto node = static_cast<int>(row / height);
    const std::int64_t global_row = test_.space().global_number(node) * height + row % height;
    const Index first = pattern_.offsets[node];
    const Index length = pattern_.offsets[node + 1] - first;
    const double* value = values_.data() + (first * height + row % height * length) * width;
    for (Index k = first; k < first + length; ++k)
      for (int c = 0; c < width; ++c, ++value) {
        const int column = pattern_.columns[k];
        if (fixed_columns_[Index{column} * width + c] == 0)
          entries.push_back({global_row, trial_.space().global_number(column) * width + c, factor_ * *value});
      }
  }

 private:
  const NodePattern& pattern_;
  std::span<const double> values_;
  double factor_;
  const Dofs& trial_;
  const Dofs& test_;
  std::vector<char> fixed_columns_;
  std::vector<char> fixed_rows_;
};

/// Sends the rows of other ranks' nodes to their owners, and returns what comes in, by row and then by rank.
std::vector<Entry> trade_ghost_rows(const RowReader& reader, const Dofs& test) {
  const Space& space = test.space();
  const HaloPlan& halo = space.halo;
  const MPI_Comm communicator = test.communicator().handle();
  const std::size_t neighbours = halo.ranks.size();
  MPI_Datatype entry_type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(sizeof(Entry), MPI_BYTE, &entry_type);
  MPI_Type_commit(&entry_type);

  const std::int64_t own_range[2] = {space.first_global, space.first_global + space.owned_count};
  std::vector<MPI_Request> requests(2 * neighbours);
  for (std::size_t i = 0; i < neighbours; ++i)
    MPI_Isend(own_range, 2, MPI_INT64_T, halo.ranks[i], rows_tag, communicator, &requests[i]);

  std::vector<std::vector<Entry>> outgoing(neighbours);
  for (std::size_t i = 0; i < neighbours; ++i) {
    std::int64_t range[2] = {};
    MPI_Recv(range, 2, MPI_INT64_T, halo.ranks[i], rows_tag, communicator, MPI_STATUS_IGNORE);
    for (int k = halo.offsets[i]; k < halo.offsets[i + 1]; ++k) {
      const std::int64_t global = space.global_number(halo.nodes[k]);
      if (global < range[0] || global >= range[1]) continue;
      for (int c = 0; c < test.components(); ++c)
        reader.append(Index{halo.nodes[k]} * test.components() + c, outgoing[i]);
    }
    if (outgoing[i].size() > static_cast<std::size_t>(std::numeric_limits<int>::max()))
      throw resource_error("two ranks share more than 2^31 entries of the matrix", "Use more ranks or a lower degree.");
    MPI_Isend(outgoing[i].data(), static_cast<int>(outgoing[i].size()), entry_type, halo.ranks[i], rows_tag,
              communicator, &requests[neighbours + i]);
  }

  std::vector<Entry> incoming;
  for (const int rank : halo.ranks) {
    MPI_Status status;
    int count = 0;
    MPI_Probe(rank, rows_tag, communicator, &status);
    MPI_Get_count(&status, entry_type, &count);
    incoming.resize(incoming.size() + count);
    MPI_Recv(incoming.data() + incoming.size() - count, count, entry_type, rank, rows_tag, communicator,
             MPI_STATUS_IGNORE);
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  MPI_Type_free(&entry_type);
  std::stable_sort(incoming.begin(), incoming.end(), [](const Entry& a, const Entry& b) { return a.row < b.row; });
  return incoming;
}

void append_row(std::vector<Entry>& entries, SparseRows& matrix) {
  const auto by_column = [](const Entry& a, const Entry& b) { return a.column < b.column; };
  if (!std::is_sorted(entries.begin(), entries.end(), by_column))
    std::stable_sort(entries.begin(), entries.end(), by_column);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (i > 0 && entries[i].column == entries[i - 1].column) {
      matrix.values.back() += entries[i].value;
    } else {
      matrix.columns.push_back(entries[i].column);
      matrix.values.push_back(entries[i].value);
    }
  }
  matrix.offsets.push_back(std::ssize(matrix.values));
}

}  // namespace

SparseRows distribute_rows(const NodePattern& pattern, std::span<const double> values, double factor, const Dofs& trial,
                           const Dofs& test) {
  const RowReader reader(pattern, values, factor, trial, test);
  const std::vector<Entry> incoming = trade_ghost_rows(reader, test);
  SparseRows matrix;
  matrix.global_rows = test.global_size();
  matrix.global_columns = trial.global_size();
  matrix.first_row = test.space().first_global * test.components();
  matrix.columns.reserve(values.size() + incoming.size());
  matrix.values.reserve(values.size() + incoming.size());

  auto next = incoming.begin();
  std::vector<Entry> entries;
  for (Index row = 0; row < test.owned_size(); ++row) {
    const std::int64_t global_row = matrix.first_row + row;
    entries.clear();
    reader.append(row, entries);
    for (; next != incoming.end() && next->row == global_row; ++next) entries.push_back(*next);
    if (reader.is_fixed(row) && &trial == &test) entries.push_back({global_row, global_row, 1});
    append_row(entries, matrix);
  }
  return matrix;
}

}  // namespace lobatto
