#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "amg/matrices.h"
#include "amg/petsc_options.h"
#include "backends/array.h"
#include "backends/cpu/host_device.h"
#include "backends/gpu/gpu_device.h"
#include "runtime/gpu_fixture.h"
#include "solvers/amg/algebraic_multigrid.h"

namespace lobatto::test {
namespace {

using testing::HasSubstr;

Device& host() {
  static const auto device = make_host_device();
  return *device;
}

/// A cycle on vectors of the host.
template <class Real>
class Cycle {
 public:
  explicit Cycle(const SparseRows& matrix, Device& device = host())
      : device_(&device), multigrid_(on_device(matrix, device)) {}

  std::vector<double> operator()(const std::vector<double>& source) {
    const Array<Real> in(*device_, std::vector<Real>(source.begin(), source.end()));
    Array<Real> out(*device_, std::vector<Real>(source.size(), std::numeric_limits<Real>::quiet_NaN()));
    multigrid_.apply(in.data(), out.data());
    const std::vector<Real> result = out.download();
    return {result.begin(), result.end()};
  }

  std::vector<int> ranks_by_level() const { return multigrid_.ranks_by_level(); }

 private:
  Device* device_;
  AlgebraicMultigrid<Real> multigrid_;
};

template <class Real = float>
int iterations_for(const SparseRows& whole, bool gap = false) {
  const SparseRows matrix = share_of(whole, gap);
  Cycle<Real> cycle(matrix);
  return iterations(matrix, std::ref(cycle));
}

double checkerboard(const Position& x) {
  return static_cast<int>(std::floor(5 * x[0]) + std::floor(5 * x[1]) + std::floor(5 * x[2])) % 2 == 0 ? 1 : 1e-4;
}

Conduction shaken_tetrahedra(int cells) {
  return {.cells = cells, .simplices = true, .warp = [cells](const Position& x) { return shaken(x, 0.15 / cells); }};
}

Conduction kershaw_mesh(int cells, double eps) {
  return {.cells = cells, .warp = [eps](const Position& x) { return kershaw(x, eps); }};
}

TEST(ParallelCycle, IterationsDoNotGrowWithTheCube) {
  for (const int cells : {13, 24, 44}) EXPECT_LE(iterations_for(assemble({.cells = cells})), 10) << cells;
}

TEST(ParallelCycle, ConvergesInOneAndTwoDimensions) {
  EXPECT_LE(iterations_for(assemble({.cells = 20000, .dimension = 1})), 10);
  EXPECT_LE(iterations_for(assemble({.cells = 150, .dimension = 2})), 10);
  EXPECT_LE(iterations_for(assemble({.cells = 150, .dimension = 2, .simplices = true})), 10);
}

TEST(ParallelCycle, ConvergesOnTetrahedra) { EXPECT_LE(iterations_for(assemble(shaken_tetrahedra(28))), 11); }

TEST(ParallelCycle, ConvergesAcrossJumps) {
  EXPECT_LE(iterations_for(assemble({.cells = 25, .conductivity = checkerboard})), 11);
}

TEST(ParallelCycle, ConvergesOnStretchedCells) {
  EXPECT_LE(iterations_for(assemble(kershaw_mesh(24, 0.3))), 15);
  EXPECT_LE(iterations_for(assemble(kershaw_mesh(24, 0.05))), 22);
}

TEST(ParallelCycle, ConvergesWhenNearlySingular) {
  const SparseRows matrix = assemble({.cells = 20, .leak = 1e-10});
  EXPECT_LE(iterations_for<double>(matrix), 12);
  EXPECT_LE(iterations_for<float>(matrix), 20);
}

TEST(ParallelCycle, SmoothsWhatCannotBeCoarsened) { EXPECT_LE(iterations_for(assemble({.cells = 14, .leak = 20})), 6); }

TEST(ParallelCycle, ARankMayHaveNoRows) { EXPECT_LE(iterations_for(assemble({.cells = 24}), true), 10); }

TEST(ParallelCycle, IsSymmetricAndTheSameEveryTime) {
  for (const Conduction& problem :
       {shaken_tetrahedra(16), kershaw_mesh(18, 0.3), Conduction{.cells = 12, .leak = 20}}) {
    const SparseRows matrix = share_of(assemble(problem));
    const std::vector<double> x = random_vector(matrix, 1), y = random_vector(matrix, 2);
    Cycle<double> cycle(matrix);
    const std::vector<double> image = cycle(x);
    EXPECT_GT(dot(x, image), 0);
    EXPECT_NEAR(dot(y, image) / dot(x, cycle(y)), 1, 1e-12);
    EXPECT_EQ(cycle(x), image);
    EXPECT_EQ(Cycle<double>(matrix)(x), image);
    EXPECT_LT(relative_distance(Cycle<float>(matrix)(x), image), 1e-5);
  }
}

TEST(ParallelCycle, GatheringCoarseLevelsChangesOnlyWhoWorks) {
  const int ranks = Communicator::world().size();
  const SparseRows matrix = share_of(assemble({.cells = 26}));
  const std::vector<double> source = random_vector(matrix, 1);
  const auto image_with = [&](const char* option, int coarsest_ranks) {
    const PetscOptionsGuard options(option);
    Cycle<double> cycle(matrix);
    EXPECT_GE(cycle.ranks_by_level().size(), 3U);
    EXPECT_EQ(cycle.ranks_by_level().front(), ranks);
    EXPECT_TRUE(coarsest_ranks == 0 || cycle.ranks_by_level().back() == coarsest_ranks) << option;
    return cycle(source);
  };
  const std::vector<double> spread = image_with("-coarse_entries_per_rank 0", ranks);
  EXPECT_LT(relative_distance(image_with("-coarse_entries_per_rank 1e9", 1), spread), 1e-12);
  EXPECT_LT(relative_distance(image_with("-coarse_entries_per_rank 1e5", 0), spread), 1e-12);
}

TEST(ParallelCycle, SolvesIdentityRowsExactly) {
  const SparseRows matrix = share_of(assemble({.cells = 14}));
  const std::vector<double> source = random_vector(matrix, 1), solution = Cycle<double>(matrix)(source);
  for (std::int64_t row = 0; row < matrix.rows(); ++row) {
    if ((matrix.first_row + row) % 15 != 0) continue;
    EXPECT_NEAR(solution[row], source[row], 1e-14);
  }
}

/// The first has nothing but identity rows, and the last more of them than a dense inverse could take.
TEST(ParallelCycle, SolvesSmallMatricesExactly) {
  for (const Conduction& problem : {Conduction{.cells = 1}, Conduction{.cells = 2, .dimension = 1},
                                    Conduction{.cells = 3, .leak = 1e-3}, shaken_tetrahedra(11)})
    for (const bool gap : {false, true}) {
      const SparseRows matrix = share_of(assemble(problem), gap);
      const std::vector<double> exact = random_vector(matrix, 1);
      EXPECT_LT(relative_distance(Cycle<double>(matrix)(multiply(matrix, exact)), exact), 1e-12) << problem.cells;
    }
}

void set_up(const SparseRows& whole) { const Cycle<double> cycle(share_of(whole)); }

TEST(ParallelCycle, RefusesWhatIsNotPositiveDefinite) {
  const auto refusal = fails_with(ExitStatus::not_converged, "not positive definite");
  EXPECT_THAT([] { set_up(assemble({.cells = 3, .leak = -0.5})); }, refusal);
  for (const double value : {0.0, -1.0, std::nan("")}) {
    SparseRows matrix = assemble({.cells = 3});
    matrix.values.back() = value;
    EXPECT_THAT([&] { set_up(matrix); }, refusal);
  }
}

TEST(ParallelCycle, RefusesMoreRowsThanPetscCounts) {
  if (petsc_has_wide_indices()) GTEST_SKIP() << "this PETSc has 64-bit indices";
  SparseRows matrix = assemble({.cells = 1});
  matrix.global_rows = std::int64_t{1} << 31;
  EXPECT_THAT([&] { set_up(matrix); }, fails_with(ExitStatus::out_of_resources, "--with-64-bit-indices"));
}

TEST(ParallelCycle, LeavesPetscsOptionsAsTheyWere) {
  const PetscOptionsGuard options("-pc_type lu -pc_hypre_boomeramg_max_levels 2");
  const std::string before = petsc_options();
  EXPECT_LE(iterations_for(assemble({.cells = 16})), 10);
  EXPECT_EQ(petsc_options(), before);
}

TEST(ParallelCycle, FollowsTheUsersOptions) {
  const SparseRows matrix = assemble({.cells = 20});
  const int by_default = iterations_for(matrix);
  for (const char* choice : {"-coarse_pc_type gamg", "-coarse_pc_hypre_boomeramg_agg_nl 1"}) {
    const PetscOptionsGuard options(choice);
    EXPECT_THAT(iterations_for(matrix), testing::AllOf(testing::Gt(by_default), testing::Lt(20))) << choice;
  }
  for (const char* mistake : {"-coarse_pc_type jacobi", "-coarse_pc_hypre_boomeramg_coarsen_type nonesuch"}) {
    const PetscOptionsGuard options(mistake);
    EXPECT_THAT([&] { set_up(matrix); }, fails_with(ExitStatus::bad_input, "-coarse_pc_")) << mistake;
  }
}

class ParallelGpuCycle : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string absence = gpu_absence(vendor_at_hand()); !absence.empty()) GTEST_SKIP() << absence;
    gpu = open_gpu(vendor_at_hand(), Communicator::world());
  }

  template <class Real>
  void expect_agreement(const Conduction& problem, bool gap, double tolerance) {
    const SparseRows matrix = share_of(assemble(problem), gap);
    Cycle<Real> cycle(matrix, *gpu);
    const std::vector<double> source = random_vector(matrix, 1), first = cycle(source);
    EXPECT_LT(relative_distance(first, Cycle<double>(matrix)(source)), tolerance) << problem.cells;
    EXPECT_EQ(cycle(source), first);
  }

  std::unique_ptr<GpuDevice> gpu;
};

TEST_F(ParallelGpuCycle, AgreesWithTheHost) {
  expect_agreement<double>(kershaw_mesh(18, 0.3), false, 1e-13);
  expect_agreement<double>({.cells = 3001, .dimension = 1}, true, 1e-10);
  expect_agreement<float>(shaken_tetrahedra(15), true, 1e-5);
  expect_agreement<float>({.cells = 12, .leak = 20}, false, 1e-5);
  expect_agreement<double>({.cells = 6}, false, 1e-13);
  expect_agreement<float>({.cells = 1}, true, 1e-6);
}

TEST_F(ParallelGpuCycle, FallsBackToPlainLoops) {
  if (!gpu->name().starts_with("HIP stand-in")) GTEST_SKIP() << "only the stand-in fails on request";
  const Variable failure("HIP_STANDIN_FAIL_LAUNCH", "amg_sliced");
  testing::internal::CaptureStderr();
  expect_agreement<double>({.cells = 14}, false, 1e-13);
  const std::string notice = testing::internal::GetCapturedStderr();
  if (Communicator::world().is_root()) {
    EXPECT_THAT(notice, HasSubstr("falls back to slower GPU kernels"));
  }
}

}  // namespace
}  // namespace lobatto::test
