// When a kernel does not fit, compile or launch, the answer stays right and the reason is kept.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "backends/gpu/gpu_device.h"
#include "base/error.h"
#include "support/variable.h"
#include "table.h"
#include "trial.h"

namespace lobatto::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Runs the trial on `asked`, expects it to end up on `used`, and gives the reasons.
std::vector<std::string> fallbacks_of(const TermTrial& trial, const std::string& asked, const std::string& used) {
  const auto backend = open_gpu_backend(asked);
  TrialRun run(*backend, trial, Precision::fp64);
  run.expect(on_vendor_of(*backend, used), reference_results(trial));
  return backend->fallbacks();
}

TEST(Fallback, ACellWithTooManyLinesGoesToRef) {
  const TermTrial trial = square_trial(Shape::hexahedron, 1, 33);
  for (const char* strategy : {"shared", "magma"})
    EXPECT_THAT(fallbacks_of(trial, strategy, "ref"),
                ElementsAre(AllOf(HasSubstr(trial.spec.name), HasSubstr("a cell needs 1089 threads"))));
}

TEST(Fallback, ACellTooLargeForSharedMemoryGoesToRef) {
  EXPECT_THAT(fallbacks_of(square_trial(Shape::hexahedron, 1, 26), "shared", "ref"),
              ElementsAre(HasSubstr("bytes of shared memory")));
}

/// Faults that only the stand-ins can be made to have.
class ForcedFallback : public testing::Test {
 protected:
  void SetUp() override {
    if (!open_gpu_backend("ref")->device().name().starts_with("HIP stand-in")) GTEST_SKIP() << "this is a real GPU";
  }

  const TermTrial hexahedra = rectangular_trial(Shape::hexahedron, 1);
  const TermTrial tetrahedra = rectangular_trial(Shape::tetrahedron, 1);
};

TEST_F(ForcedFallback, EachStrategyGivesWayToTheNext) {
  for (const char* fault : {"HIP_STANDIN_FAIL_COMPILE", "HIP_STANDIN_FAIL_LAUNCH"}) {
    SCOPED_TRACE(fault);
    const auto gen_to_shared = HasSubstr("hip/shared instead of hip/gen");
    {
      const Variable broken(fault, "fused_tensor");
      EXPECT_THAT(fallbacks_of(hexahedra, "gen", "shared"), ElementsAre(gen_to_shared));
    }
    {
      const Variable broken(fault, "fused_dense");
      EXPECT_THAT(fallbacks_of(tetrahedra, "gen", "magma"), ElementsAre(HasSubstr("hip/magma instead of hip/gen")));
    }
    const Variable broken(fault, "fused_tensor|SharedTensor|multiply_columns|BatchedTensor|BatchedDense");
    EXPECT_THAT(fallbacks_of(hexahedra, "gen", "ref"), testing::Contains(gen_to_shared));
    for (const TermTrial* trial : {&hexahedra, &tetrahedra})
      for (const std::string strategy : {"shared", "magma"})
        EXPECT_THAT(fallbacks_of(*trial, strategy, "ref"), testing::Contains(HasSubstr("instead of hip/" + strategy)));
  }
}

TEST_F(ForcedFallback, WhenRefFailsTooItIsAnError) {
  const Variable broken("HIP_STANDIN_FAIL_LAUNCH", "apply_law");
  EXPECT_THAT([&] { open_gpu_backend("shared")->make_term(hexahedra.spec)->strategy(); },
              testing::ThrowsMessage<Error>(HasSubstr("hip/ref cannot run " + hexahedra.spec.name)));
}

TEST_F(ForcedFallback, TheGemmIsCalledFromItsThresholdUp) {
  const Variable broken("ROCBLAS_STANDIN_FAIL", "dgemm");
  {
    const Variable largest_basis("LOBATTO_GEMM_NODES", "20");
    EXPECT_THAT(fallbacks_of(tetrahedra, "magma", "ref"), ElementsAre(HasSubstr("rocblas_dgemm failed")));
  }
  const Variable above_it("LOBATTO_GEMM_NODES", "21");
  EXPECT_THAT(fallbacks_of(tetrahedra, "magma", "magma"), IsEmpty());
}

TEST_F(ForcedFallback, WithoutTheGemmMagmaUsesItsOwnKernelsAndSaysSoOnce) {
  const Variable absent("ROCBLAS_STANDIN_FAIL", "create_handle");
  const Variable threshold("LOBATTO_GEMM_NODES", "0");
  testing::internal::CaptureStderr();
  fallbacks_of(tetrahedra, "magma", "magma");
  const std::string notices = testing::internal::GetCapturedStderr();
  EXPECT_THAT(notices, HasSubstr("not the vendor's GEMM: rocblas_create_handle failed"));
  EXPECT_EQ(std::count(notices.begin(), notices.end(), '\n'), 1);
}

}  // namespace
}  // namespace lobatto::test
