#include "solvers/amg/gathering.h"

#include <algorithm>

#include "base/exchange.h"

namespace lobatto::amg {
namespace {

/// A product with so many entries takes about as long as a round of messages: on a core, and on a GPU, which must also
/// be waited for.
constexpr double host_entries_per_rank = 2e4, gpu_entries_per_rank = 2e6;

struct GatheredEntry {
  std::int64_t column;
  double value;
};

template <class T>
std::vector<T> gathered(std::vector<T> items, int stride, const Communicator& communicator) {
  Mail<T> mail;
  mail[communicator.rank() / stride * stride] = std::move(items);
  return deliver(communicator, std::move(mail));
}

}  // namespace

int gathering_stride(double entries, int finer_stride, bool is_host, const Communicator& communicator) {
  PetscReal fewest = is_host ? host_entries_per_rank : gpu_entries_per_rank;
  petsc::check_options(PetscOptionsGetReal(nullptr, nullptr, "-coarse_entries_per_rank", &fewest, nullptr));
  int stride = finer_stride;
  while (stride < communicator.size() && entries * stride < fewest * communicator.size()) stride *= 2;
  return stride;
}

template <class Real>
SplitRows<Real> gathered_rows(Mat matrix, int row_stride, int column_stride, const Communicator& communicator) {
  if (row_stride == 1 && column_stride == 1) return petsc::split_rows<Real>(matrix);
  std::vector<PetscInt> lengths;
  std::vector<GatheredEntry> entries;
  PetscInt first = 0, end = 0;
  petsc::check(MatGetOwnershipRange(matrix, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    PetscInt length = 0;
    const PetscInt* columns = nullptr;
    const double* values = nullptr;
    petsc::check(MatGetRow(matrix, row, &length, &columns, &values));
    lengths.push_back(length);
    for (PetscInt k = 0; k < length; ++k) entries.push_back({columns[k], values[k]});
    petsc::check(MatRestoreRow(matrix, row, &length, &columns, &values));
  }
  lengths = gathered(std::move(lengths), row_stride, communicator);
  entries = gathered(std::move(entries), row_stride, communicator);

  const petsc::ColumnOwners owners(matrix, column_stride);
  SplitRows<Real> split;
  for (const GatheredEntry& entry : entries)
    if (const OwnedEntry owned = owners(entry.column); owned.rank != communicator.rank()) split.ghosts.push_back(owned);
  std::sort(split.ghosts.begin(), split.ghosts.end());
  split.ghosts.erase(std::unique(split.ghosts.begin(), split.ghosts.end()), split.ghosts.end());
  auto entry = entries.begin();
  for (const PetscInt length : lengths) {
    for (const auto row_end = entry + length; entry != row_end; ++entry) {
      const OwnedEntry owned = owners(entry->column);
      const bool is_own = owned.rank == communicator.rank();
      LocalRows<Real>& part = is_own ? split.own : split.ghost;
      const auto ghost = std::lower_bound(split.ghosts.begin(), split.ghosts.end(), owned);
      part.columns.push_back(is_own ? owned.index : static_cast<int>(ghost - split.ghosts.begin()));
      part.values.push_back(static_cast<Real>(entry->value));
    }
    for (LocalRows<Real>* part : {&split.own, &split.ghost}) part->offsets.push_back(std::ssize(part->columns));
  }
  return split;
}

template SplitRows<double> gathered_rows(Mat, int, int, const Communicator&);
template SplitRows<float> gathered_rows(Mat, int, int, const Communicator&);

std::vector<double> gathered_entries(std::vector<double> entries, int stride, const Communicator& communicator) {
  return gathered(std::move(entries), stride, communicator);
}

}  // namespace lobatto::amg
