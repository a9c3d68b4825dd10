#include "solvers/krylov/petsc_krylov.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "amg/matrices.h"
#include "amg/petsc_options.h"
#include "backends/cpu/host_device.h"
#include "solvers/amg/algebraic_multigrid.h"
#include "support/files.h"

namespace lobatto::test {
namespace {

using testing::HasSubstr;

/// On several ranks, the first has no rows. Our preconditioner is exact for a matrix this small.
class ParallelPetscKrylov : public testing::Test {
 protected:
  PetscKrylov::Outcome solve(const std::string& options, int max_iterations = 200) {
    const PetscOptionsGuard guard(options);
    set_up = assembled = false;
    return PetscKrylov(system, Communicator::world()).solve(multiply(matrix, exact), solution, 1e-11, max_iterations);
  }

  const SparseRows matrix = share_of(assemble({.cells = 6, .leak = 0.01}), true);
  const std::vector<double> exact = random_vector(matrix, 1);
  std::vector<double> solution = random_vector(matrix, 2);
  const std::shared_ptr<Device> host = make_host_device();
  AlgebraicMultigrid<double> inverse{on_device(matrix, *host)};
  bool set_up = false, assembled = false;
  PetscKrylov::System system{matrix.rows(),
                             [this](std::span<const double> in, std::span<double> out) {
                               std::ranges::copy(multiply(matrix, in), out.begin());
                             },
                             [this]() -> PetscKrylov::Action {
                               set_up = true;
                               return [this](std::span<const double> in, std::span<double> out) {
                                 inverse.apply(in.data(), out.data());
                               };
                             },
                             [this] {
                               assembled = true;
                               return matrix;
                             }};
};

TEST_F(ParallelPetscKrylov, UsesOurPreconditionerWithAnyMethod) {
  for (const std::string method : {"", "cg", "fcg", "gmres", "fgmres", "bcgs", "minres", "bicg"}) {
    const PetscKrylov::Outcome outcome = solve(method.empty() ? "" : "-ksp_type " + method);
    EXPECT_EQ(outcome.iterations, 1) << method;
    EXPECT_FALSE(outcome.broke_down) << method;
    EXPECT_TRUE(set_up && !assembled) << method;
    EXPECT_LT(relative_distance(solution, exact), 1e-10) << method;
  }
}

TEST_F(ParallelPetscKrylov, AssemblesForAPreconditionerThatNeedsEntries) {
  for (const std::string name : {"none", "jacobi", "bjacobi", "gamg", "hypre", "lu"}) {
    EXPECT_FALSE(solve("-ksp_type gmres -pc_type " + name).broke_down) << name;
    EXPECT_FALSE(set_up) << name;
    EXPECT_EQ(assembled, name != "none") << name;
    EXPECT_LT(relative_distance(solution, exact), 1e-8) << name;
  }
}

TEST_F(ParallelPetscKrylov, StopsAtTheLimitThatTheUserOrElseTheCallerSets) {
  const PetscKrylov::Outcome outcome = solve("-pc_type none", 3);
  EXPECT_EQ(outcome.iterations, 3);
  EXPECT_FALSE(outcome.broke_down);
  EXPECT_EQ(solve("-pc_type none -ksp_max_it 5", 3).iterations, 5);
  EXPECT_LT(solve("-pc_type none -ksp_rtol 1e-2").iterations, solve("-pc_type none").iterations / 2);
}

TEST_F(ParallelPetscKrylov, ReportsABreakdown) {
  system.multiply = [](std::span<const double> /*in*/, std::span<double> out) { std::ranges::fill(out, std::nan("")); };
  EXPECT_TRUE(solve("").broke_down);
}

TEST_F(ParallelPetscKrylov, MonitorsAndViews) {
  const ScratchFolder folder;
  const std::string monitor = folder.path() / "monitor", view = folder.path() / "view";
  solve("-ksp_monitor :" + monitor + " -ksp_view :" + view);
  if (!Communicator::world().is_root()) return;
  std::ostringstream text;
  text << std::ifstream(monitor).rdbuf() << std::ifstream(view).rdbuf();
  EXPECT_THAT(text.str(), testing::AllOf(HasSubstr("1 KSP Residual norm"), HasSubstr("type: fcg")));
}

TEST_F(ParallelPetscKrylov, RefusesBadOptionsBeforeAnySetUp) {
  for (const std::string option : {"-ksp_type", "-pc_type", "-ksp_rtol"}) {
    EXPECT_THAT([&] { solve(option + " nonesuch"); }, fails_with(ExitStatus::bad_input, "nonesuch")) << option;
    EXPECT_FALSE(set_up || assembled) << option;
  }
}

TEST_F(ParallelPetscKrylov, PassesOnWhatOurActionsThrow) {
  const auto fail = [](auto /*in*/, auto /*out*/) { throw resource_error("no room", "Make some."); };
  system.preconditioner = [&] { return fail; };
  EXPECT_THAT([&] { solve(""); }, fails_with(ExitStatus::out_of_resources, "no room"));
  system.multiply = fail;
  EXPECT_THAT([&] { solve("-pc_type none"); }, fails_with(ExitStatus::out_of_resources, "no room"));
}

}  // namespace
}  // namespace lobatto::test
