#include "solvers/amg/dense_inverse.h"

#include <algorithm>
#include <numeric>

#include "kernels/loops/vector.h"
#include "operators/sparse/download.h"
#include "solvers/amg/dense_inversion.h"

namespace lobatto::amg {
namespace {

bool is_coupled(const SparseRows& matrix, int row) {
  for (std::int64_t k = matrix.offsets[row]; k < matrix.offsets[row + 1]; ++k)
    if (matrix.values[k] != 0 && matrix.columns[k] != matrix.first_row + row) return true;
  return false;
}

bool has_coupled_rows(const SparseRows& matrix) {
  for (int row = 0; row < matrix.rows(); ++row)
    if (is_coupled(matrix, row)) return true;
  return false;
}

double diagonal_entry(const SparseRows& matrix, int row) {
  const auto first = matrix.columns.begin();
  return matrix
      .values[std::lower_bound(first + matrix.offsets[row], first + matrix.offsets[row + 1], matrix.first_row + row) -
              first];
}

/// The coupled rows and columns of all ranks, on each of the team. They have these global `numbers`, and this rank's
/// `rows` start at numbers[first].
std::vector<double> replicate(const SparseRows& matrix, std::span<const int> rows, Index first,
                              const std::vector<std::int64_t>& numbers, const Communicator& team) {
  const Index size = std::ssize(numbers);
  std::vector<double> dense(size * size);
  for_each_index(std::ssize(rows), 64, [&](Index i) {
    auto place = numbers.begin();
    for (std::int64_t k = matrix.offsets[rows[i]]; k < matrix.offsets[rows[i] + 1]; ++k) {
      while (place != numbers.end() && *place < matrix.columns[k]) ++place;
      if (place != numbers.end() && *place == matrix.columns[k])
        dense[(first + i) * size + (place - numbers.begin())] = matrix.values[k];
    }
  });
  team.reduce(std::span(dense), MPI_SUM);
  return dense;
}

}  // namespace

template <class Real>
DenseInverse<Real>::DenseInverse(const DistributedMatrix& matrix, const GpuProducts<Real>& gpu)
    : DenseInverse(download_rows(matrix), matrix.device(), gpu, matrix.communicator) {}

template <class Real>
DenseInverse<Real>::DenseInverse(const SparseRows& matrix, Device& device, const GpuProducts<Real>& gpu,
                                 const Communicator& communicator)
    : device_(&device),
      gpu_(&gpu),
      team_(communicator, has_coupled_rows(matrix)),
      counts_(team_->size()),
      starts_(team_->size() + 1) {
  std::vector<int> rows(matrix.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const auto couples = [&](int row) { return is_coupled(matrix, row); };
  const int count = static_cast<int>(std::stable_partition(rows.begin(), rows.end(), couples) - rows.begin());
  MPI_Allgather(&count, 1, MPI_INT, counts_.data(), 1, MPI_INT, team_->handle());
  std::partial_sum(counts_.begin(), counts_.end(), starts_.begin() + 1);
  const int size = starts_.back(), first = starts_[team_->rank()];

  std::vector<std::int64_t> numbers(size);
  for (int i = 0; i < count; ++i) numbers[first + i] = matrix.first_row + rows[i];
  team_->reduce(std::span(numbers), MPI_SUM);
  std::vector<double> dense = replicate(matrix, std::span(rows).first(count), first, numbers, *team_);

  communicator.together([&] {
    dense_ = rows_of_inverse(device, std::move(dense), size, first, count);
    std::vector<double> diagonal;
    for (const int row : std::span(rows).subspan(count)) diagonal.push_back(1 / diagonal_entry(matrix, row));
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
