#include "solvers/amg/dense_inverse.h"

#include <algorithm>
#include <numeric>

#include "kernels/loops/vector.h"
#include "solvers/amg/coarsening.h"
#include "solvers/amg/petsc_objects.h"

namespace lobatto::amg {
namespace {

using petsc::check;

std::int64_t number_of(const OwnedEntry& entry) { return std::int64_t{entry.rank} << 32 | entry.index; }

bool is_coupled(const SplitRows<double>& matrix, int row) {
  return matrix.own.length(row) + matrix.ghost.length(row) > 1;
}

bool has_coupled_rows(const SplitRows<double>& matrix) {
  for (int row = 0; row < matrix.own.rows(); ++row)
    if (is_coupled(matrix, row)) return true;
  return false;
}

/// The coupled rows and columns of all ranks, on each of the team. `numbers` name them, and the `rows` of this `rank`
/// start at numbers[first].
std::vector<double> replicate(const SplitRows<double>& matrix, int rank, std::span<const int> rows, Index first,
                              const std::vector<std::int64_t>& numbers, const Communicator& team) {
  const Index size = std::ssize(numbers);
  std::vector<double> dense(size * size);
  const auto put = [&](Index i, const OwnedEntry& column, double value) {
    const std::int64_t number = number_of(column);
    const auto found = std::ranges::lower_bound(numbers, number);
    if (found != numbers.end() && *found == number) dense[(first + i) * size + (found - numbers.begin())] = value;
  };
  for (Index i = 0; i < std::ssize(rows); ++i) {
    for (Index k = matrix.own.offsets[rows[i]]; k < matrix.own.offsets[rows[i] + 1]; ++k)
      put(i, {rank, matrix.own.columns[k]}, matrix.own.values[k]);
    for (Index k = matrix.ghost.offsets[rows[i]]; k < matrix.ghost.offsets[rows[i] + 1]; ++k)
      put(i, matrix.ghosts[matrix.ghost.columns[k]], matrix.ghost.values[k]);
  }
  team.reduce(std::span(dense), MPI_SUM);
  return dense;
}

/// Rows [first, first + count) of the inverse.
std::vector<double> rows_of_inverse(std::vector<double> dense, int size, int first, int count) {
  if (count == 0) return {};
  std::vector<double> identity(Index{count} * size), inverse(identity.size());
  for (Index i = 0; i < count; ++i) identity[i * size + first + i] = 1;
  petsc::Matrix factors, given, solved;
  check(MatCreateSeqDense(PETSC_COMM_SELF, size, size, dense.data(), factors.out()));
  check(MatCreateSeqDense(PETSC_COMM_SELF, size, count, identity.data(), given.out()));
  check(MatCreateSeqDense(PETSC_COMM_SELF, size, count, inverse.data(), solved.out()));
  check(MatSetOption(factors.get(), MAT_SPD, PETSC_TRUE));
  if (petsc::refused(MatCholeskyFactor(factors.get(), nullptr, nullptr))) throw not_positive_definite();
  check(MatMatSolve(factors.get(), given.get(), solved.get()));
  return inverse;
}

}  // namespace

template <class Real>
DenseInverse<Real>::DenseInverse(const SplitRows<double>& matrix, Device& device, const GpuProducts<Real>& gpu,
                                 const Communicator& communicator)
    : device_(&device),
      gpu_(&gpu),
      team_(communicator, has_coupled_rows(matrix)),
      counts_(team_->size()),
      starts_(team_->size() + 1) {
  std::vector<int> rows(matrix.own.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const auto couples = [&](int row) { return is_coupled(matrix, row); };
  const int count = static_cast<int>(std::stable_partition(rows.begin(), rows.end(), couples) - rows.begin());
  MPI_Allgather(&count, 1, MPI_INT, counts_.data(), 1, MPI_INT, team_->handle());
  std::partial_sum(counts_.begin(), counts_.end(), starts_.begin() + 1);
  const int size = starts_.back(), first = starts_[team_->rank()];

  std::vector<std::int64_t> numbers(size);
  for (int i = 0; i < count; ++i) numbers[first + i] = number_of({communicator.rank(), rows[i]});
  team_->reduce(std::span(numbers), MPI_SUM);
  std::vector<double> dense =
      replicate(matrix, communicator.rank(), std::span(rows).first(count), first, numbers, *team_);

  communicator.together([&] {
    dense_ = Array<double>(device, rows_of_inverse(std::move(dense), size, first, count));
    std::vector<double> diagonal;
    for (const int row : std::span(rows).subspan(count))
      diagonal.push_back(1 / matrix.own.values[matrix.own.offsets[row]]);
    diagonal_ = Array<double>(device, diagonal);
    rows_ = Array<int>(device, rows);
    if (team_->size() == 1) return;
    std::vector<int> indices(size);
    std::iota(indices.begin(), indices.end(), 0);
    indices_ = Array<int>(device, indices);
    gathered_ = Array<Real>(device, size);
    mailbox_.emplace(device, size);
  });
}

template <class Real>
const Real* DenseInverse<Real>::gather(const Real* in) {
  const int rank = team_->rank();
  device_->for_each(counts_[rank], kernels::Gather<Real>{{}, mailbox_->data() + starts_[rank], in, rows_.data()});
  device_->synchronize();
  MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, mailbox_->data(), counts_.data(), starts_.data(), mpi_type<Real>(),
                 team_->handle());
  device_->for_each(gathered_.size(), kernels::Scale<Real, Real>{{}, gathered_.data(), 1, mailbox_->data()});
  return gathered_.data();
}

template <class Real>
void DenseInverse<Real>::apply(const Real* in, Real* out) {
  const bool gathers = mailbox_.has_value();
  const kernels::InverseProduct<Real> product{.dense_rows = counts_[team_->rank()],
                                              .diagonal_rows = static_cast<int>(diagonal_.size()),
                                              .columns = starts_.back(),
                                              .rows = rows_.data(),
                                              .dense = dense_.data(),
                                              .diagonal = diagonal_.data(),
                                              .dense_in = gathers ? gather(in) : in,
                                              .indices = gathers ? indices_.data() : rows_.data(),
                                              .in = in,
                                              .out = out};
  gpu_->usable() ? gpu_->multiply(product) : device_->for_each(rows_.size(), product);
}

template class DenseInverse<double>;
template class DenseInverse<float>;

}  // namespace lobatto::amg
