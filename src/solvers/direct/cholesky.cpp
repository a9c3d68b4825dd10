#include "solvers/direct/cholesky.h"

#include <fmt/core.h>
#include <petscmat.h>

#include <algorithm>
#include <array>
#include <limits>
#include <new>
#include <numeric>
#include <utility>
#include <vector>

#include "base/exchange.h"
#include "base/petsc.h"
#include "base/phase.h"
#include "base/threads.h"
#include "solvers/amg/petsc_objects.h"
#include "solvers/direct/package_settings.h"

namespace lobatto::direct {
namespace {

using petsc::check;
using petsc::CompressedRows;

#ifdef PETSC_HAVE_SUITESPARSE
constexpr bool has_cholmod = true;
#else
constexpr bool has_cholmod = false;
#endif
#ifdef PETSC_HAVE_MUMPS
constexpr bool has_mumps = true;
#else
constexpr bool has_mumps = false;
#endif

PetscInt count_of(const CompressedRows& rows) { return static_cast<PetscInt>(rows.offsets.size()) - 1; }

/// The whole rows, or their parts from the diagonal on.
CompressedRows petsc_rows(const SparseRows& matrix, bool upper) {
  const auto first_of = [&](std::int64_t row) {
    const auto begin = matrix.columns.begin() + matrix.offsets[row],
               end = matrix.columns.begin() + matrix.offsets[row + 1];
    return (upper ? std::lower_bound(begin, end, matrix.first_row + row) : begin) - matrix.columns.begin();
  };
  CompressedRows rows{std::vector<PetscInt>(matrix.rows() + 1), {}, {}};
  for_each_index(matrix.rows(), 4096, [&](std::int64_t row) {
    rows.offsets[row + 1] = static_cast<PetscInt>(matrix.offsets[row + 1] - first_of(row));
  });
  std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  rows.columns.reserve(rows.offsets.back());
  rows.values.reserve(rows.offsets.back());
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    const std::int64_t end = matrix.offsets[row + 1], first = end - (rows.offsets[row + 1] - rows.offsets[row]);
    rows.columns.insert(rows.columns.end(), matrix.columns.begin() + first, matrix.columns.begin() + end);
    rows.values.insert(rows.values.end(), matrix.values.begin() + first, matrix.values.begin() + end);
  }
  return rows;
}

template <class T>
std::vector<T> on_root(std::vector<T> items, const Communicator& communicator) {
  Mail<T> mail;
  mail[0] = std::move(items);
  return deliver(communicator, std::move(mail));
}

/// All ranks' rows on rank 0, and none on the others.
CompressedRows gathered(CompressedRows rows, const Communicator& communicator) {
  std::adjacent_difference(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
  if (!communicator.is_root()) rows.offsets.erase(rows.offsets.begin());
  CompressedRows all{on_root(std::move(rows.offsets), communicator), on_root(std::move(rows.columns), communicator),
                     on_root(std::move(rows.values), communicator)};
  std::partial_sum(all.offsets.begin(), all.offsets.end(), all.offsets.begin());
  return all;
}

/// The matrix may borrow the rows.
petsc::Matrix matrix_over(CompressedRows& rows, const Package& package, MPI_Comm communicator) {
  const PetscInt n = count_of(rows);
  petsc::Matrix matrix;
  if (package.is_distributed) {
    check(MatCreateMPIAIJWithArrays(communicator, n, n, PETSC_DETERMINE, PETSC_DETERMINE, rows.offsets.data(),
                                    rows.columns.data(), rows.values.data(), matrix.out()));
  } else if (package.name == "cholmod") {
    check(MatCreateSeqSBAIJWithArrays(communicator, 1, n, n, rows.offsets.data(), rows.columns.data(),
                                      rows.values.data(), matrix.out()));
  } else {
    check(MatCreateSeqAIJWithArrays(communicator, n, n, rows.offsets.data(), rows.columns.data(), rows.values.data(),
                                    matrix.out()));
  }
  if (!package.is_lu) check(MatSetOption(matrix.get(), MAT_SPD, PETSC_TRUE));
  check(MatSetOptionsPrefixFactor(matrix.get(), "direct_"));
  return matrix;
}

/// Null on several ranks, where MUMPS finds an order of its own.
petsc::Owned<IS, ISDestroy> row_order(const Elimination& elimination, PetscInt rows, const Package& package) {
  petsc::Owned<IS, ISDestroy> order;
  if (package.is_distributed) return order;
  const auto components = rows / static_cast<PetscInt>(elimination.nodes.size());
  std::vector<PetscInt> indices;
  indices.reserve(rows);
  for (const int node : elimination.nodes)
    for (PetscInt c = 0; c < components; ++c) indices.push_back(node * components + c);
  check(ISCreateGeneral(PETSC_COMM_SELF, rows, indices.data(), PETSC_COPY_VALUES, order.out()));
  check(ISSetPermutation(order.get()));
  return order;
}

/// False if a pivot is 0, or is negative in a Cholesky factor.
bool factorise_numerically(Mat factor, Mat matrix, const MatFactorInfo& info, const Package& package) {
  check(MatFactorClearError(factor));
  const PetscErrorCode code = (package.is_lu ? MatLUFactorNumeric : MatCholeskyFactorNumeric)(factor, matrix, &info);
  if (code == PETSC_ERR_MAT_CH_ZRPVT || code == PETSC_ERR_MAT_LU_ZRPVT) return false;
  if (code == PETSC_ERR_LIB) throw std::bad_alloc();  // the packages refuse a sound matrix for no other reason
  check(code);
  MatFactorError error = MAT_FACTOR_NOERROR;
  check(MatFactorGetError(factor, &error));
  if (error == MAT_FACTOR_OUTMEMORY) throw std::bad_alloc();
  if (error != MAT_FACTOR_NOERROR || package.is_lu) return error == MAT_FACTOR_NOERROR;
  PetscInt negative = 0, zero = 0, positive = 0;
  if (package.is_slow()) check(MatGetInertia(factor, &negative, &zero, &positive));
#ifdef PETSC_HAVE_MUMPS
  if (package.name == "mumps") check(MatMumpsGetInfog(factor, 12, &negative));
#endif
  return negative + zero == 0;
}

void raise_diagonal(Mat matrix, double fraction) {
  petsc::Vector diagonal;
  check(MatCreateVecs(matrix, nullptr, diagonal.out()));
  check(MatGetDiagonal(matrix, diagonal.get()));
  check(VecScale(diagonal.get(), fraction));
  check(MatDiagonalSet(matrix, diagonal.get(), ADD_VALUES));
}

petsc::Matrix factor_of(CompressedRows rows, const Elimination& elimination, const Package& package,
                        MPI_Comm communicator) {
  const PackageSettings settings(package.is_distributed);
  const petsc::Matrix matrix = matrix_over(rows, package, communicator);
  petsc::Matrix factor;
  check(MatGetFactor(matrix.get(), package.name.c_str(), package.is_lu ? MAT_FACTOR_LU : MAT_FACTOR_CHOLESKY,
                     factor.out()));
  MatFactorInfo info;
  check(MatFactorInfoInitialize(&info));
  info.fill = std::max(1.0, 2 * elimination.size.entries / static_cast<double>(rows.values.size() + 1));
  const auto order = row_order(elimination, count_of(rows), package);
  check(package.is_lu ? MatLUFactorSymbolic(factor.get(), matrix.get(), order.get(), order.get(), &info)
                      : MatCholeskyFactorSymbolic(factor.get(), matrix.get(), order.get(), &info));
  // The bending of a plate 1/10,000 as thick as it is wide has about 1e-15 of the stiffness on the diagonal.
  for (const double fraction : {0.0, 2e-15, 1e-13}) {
    if (fraction > 0) raise_diagonal(matrix.get(), fraction);
    if (factorise_numerically(factor.get(), matrix.get(), info, package)) return factor;
  }
  throw Error(ExitStatus::not_converged, {}, "the matrix is singular or not positive definite",
              "Check that the material properties are positive, and that a boundary condition holds every part of the "
              "mesh.");
}

void solve_with(Mat factor, std::span<const double> sources, std::span<double> solutions, int count) {
  const MPI_Comm communicator = PetscObjectComm(reinterpret_cast<PetscObject>(factor));
  const auto rows = static_cast<PetscInt>(sources.size() / count);
  if (count > 1 && Communicator(communicator).size() == 1) {  // the factor is read once for all
    petsc::Matrix b, x;
    check(MatCreateSeqDense(communicator, rows, count, const_cast<double*>(sources.data()), b.out()));
    check(MatCreateSeqDense(communicator, rows, count, solutions.data(), x.out()));
    return check(MatMatSolve(factor, b.get(), x.get()));
  }
  for (std::int64_t first = 0, vector = 0; vector < count; ++vector, first += rows) {
    petsc::Vector b, x;
    check(VecCreateMPIWithArray(communicator, 1, rows, PETSC_DETERMINE, sources.data() + first, b.out()));
    check(VecCreateMPIWithArray(communicator, 1, rows, PETSC_DETERMINE, solutions.data() + first, x.out()));
    check(MatSolve(factor, b.get(), x.get()));
  }
}

void require_index_range(const SparseRows& matrix, const Elimination& elimination, const Package& package,
                         const Communicator& communicator) {
  const std::int64_t entries = matrix.offsets.back();
  const double largest = package.is_distributed
                             ? static_cast<double>(communicator.max(entries))
                             : std::max(static_cast<double>(communicator.sum(entries)), 1.2 * elimination.size.entries);
  if (largest > static_cast<double>(std::numeric_limits<PetscInt>::max()))
    throw resource_error(
        fmt::format("the factorisation has {:.3g} entries on one rank, too many for this PETSc's indices", largest),
        "Use solver.preconditioner: auto or multigrid.");
}

}  // namespace

Package choose_package(double flops, int ranks, bool deterministic, bool is_lu) {
  // Below this, one rank with our order is done before MUMPS has analysed and shared out the matrix.
  constexpr double worth_sharing = 2e11;
  const bool may_share = ranks > 1 && !deterministic;
  std::array<char, 32> given{};
  check(PetscOptionsGetString(nullptr, nullptr, "-direct_mat_solver_type", given.data(), given.size(), nullptr));
  std::string name = given.data();
  if (name.empty()) {
    const bool shares = has_mumps && may_share && ranks >= 4 && flops > worth_sharing;
    name = has_cholmod && !shares ? "cholmod" : has_mumps ? "mumps" : "petsc";
  } else if (!(name == "petsc" || (name == "cholmod" && has_cholmod) || (name == "mumps" && has_mumps))) {
    throw input_error({}, fmt::format("-direct_mat_solver_type {} names no factorisation that can be used", name),
                      fmt::format("With this PETSc, give one of: {}{}petsc.", has_cholmod ? "cholmod, " : "",
                                  has_mumps ? "mumps, " : ""));
  }
  const bool is_distributed = name == "mumps" && may_share;
  if (is_lu && name == "cholmod") name = has_mumps ? "mumps" : "petsc";  // CHOLMOD has no LU
  return {name, is_distributed, is_lu};
}

struct SparseCholesky::State {
  Communicator communicator;
  bool is_distributed;
  int rows;
  petsc::Matrix factor{};
  std::vector<int> counts{}, starts{0};        ///< of the ranks' rows, on rank 0 if it solves alone
  std::vector<double> sources{}, solutions{};  ///< of the rows that the factor has here
};

SparseCholesky::SparseCholesky(SparseRows matrix, const Elimination& elimination, const Package& package,
                               const Communicator& communicator)
    : state_(std::make_unique<State>(State{communicator, package.is_distributed, static_cast<int>(matrix.rows())})) {
  const Phase phase("Factorisation");
  require_index_range(matrix, elimination, package, communicator);
  CompressedRows rows;
  communicator.together([&] { rows = petsc_rows(std::exchange(matrix, {}), package.name == "cholmod"); });
  if (package.is_distributed) {
    state_->factor = factor_of(std::move(rows), elimination, package, communicator.handle());
    return;
  }
  rows = gathered(std::move(rows), communicator);
  state_->counts.resize(communicator.is_root() ? communicator.size() : 0);
  MPI_Gather(&state_->rows, 1, MPI_INT, state_->counts.data(), 1, MPI_INT, 0, communicator.handle());
  std::partial_sum(state_->counts.begin(), state_->counts.end(), std::back_inserter(state_->starts));
  communicator.together([&] {
    if (communicator.is_root()) state_->factor = factor_of(std::move(rows), elimination, package, PETSC_COMM_SELF);
  });
}

SparseCholesky::~SparseCholesky() = default;

void SparseCholesky::solve(std::span<double> vectors, int count) {
  const Phase phase("FactorSolve");
  auto& [communicator, is_distributed, rows, factor, counts, starts, sources, solutions] = *state_;
  if (is_distributed || communicator.size() == 1) {
    sources.assign(vectors.begin(), vectors.end());
    return solve_with(factor.get(), sources, vectors, count);
  }
  const std::int64_t all_rows = starts.back();
  sources.resize(all_rows * count);
  solutions.resize(all_rows * count);
  for (std::int64_t i = 0; i < count; ++i)
    MPI_Gatherv(vectors.data() + i * rows, rows, MPI_DOUBLE, sources.data() + i * all_rows, counts.data(),
                starts.data(), MPI_DOUBLE, 0, communicator.handle());
  communicator.together([this, count] {
    if (state_->factor.get()) solve_with(state_->factor.get(), state_->sources, state_->solutions, count);
  });
  for (std::int64_t i = 0; i < count; ++i)
    MPI_Scatterv(solutions.data() + i * all_rows, counts.data(), starts.data(), MPI_DOUBLE, vectors.data() + i * rows,
                 rows, MPI_DOUBLE, 0, communicator.handle());
}

}  // namespace lobatto::direct
