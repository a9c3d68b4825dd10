// A kernel that gives wrong numbers on some kind of card is found out before it is used, and is remembered.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "backends/check/comparison.h"
#include "backends/choice/open_backend.h"
#include "base/error.h"
#include "kernels/laws/mixture.h"
#include "support/variable.h"
#include "trial.h"

namespace lobatto::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string new_kind_of_card() { return ", kind " + std::to_string(std::random_device()()); }

std::string strategy_for(const TermSpec& spec, const std::string& backend = "hip/gen") {
  return open_backend(backend, Communicator::world())->make_term(spec)->strategy();
}

class FirstUse : public testing::Test {
 protected:
  void SetUp() override {
    if (!open_backend("hip/ref", Communicator::world())->device().name().starts_with("HIP stand-in"))
      GTEST_SKIP() << "this is a real GPU";
  }

  const Variable kind{"HIP_STANDIN_KIND", new_kind_of_card()};
  const TermTrial hexahedra = rectangular_trial(Shape::hexahedron, 1);
};

TEST_F(FirstUse, AWrongKernelGivesWayAndIsRemembered) {
  {
    const Variable fault("HIP_STANDIN_LOSE_BLOCK", "fused_tensor");
    const auto backend = open_backend("hip/gen", Communicator::world());
    TrialRun(*backend, hexahedra, Precision::fp64).expect("hip/shared", reference_results(hexahedra));
    EXPECT_THAT(backend->fallbacks(), ElementsAre(AllOf(HasSubstr("hip/shared instead of hip/gen"),
                                                        HasSubstr("differs from the plain reference"))));
  }
  EXPECT_EQ(strategy_for(hexahedra.spec), "hip/shared");
  const Variable other("HIP_STANDIN_KIND", new_kind_of_card());
  EXPECT_EQ(strategy_for(hexahedra.spec), "hip/gen");
}

TEST_F(FirstUse, ARightKernelIsNotCheckedAgainButAnotherIs) {
  EXPECT_EQ(strategy_for(hexahedra.spec), "hip/gen");
  const Variable fault("HIP_STANDIN_LOSE_BLOCK", "fused_tensor");
  EXPECT_EQ(strategy_for(hexahedra.spec), "hip/gen");
  EXPECT_EQ(strategy_for(rectangular_trial(Shape::quadrilateral, 2).spec), "hip/shared");
}

TEST_F(FirstUse, ALawWithParametersHasItsFamilyChecked) {
  TermSpec spec = square_trial(Shape::tetrahedron, 3).spec;
  spec.law = handle_of(kernels::Mixture<kernels::Fields<kernels::Gradient<3>, kernels::PointData<3>>,
                                        kernels::Fields<kernels::Gradient<3>>>{0.5});
  spec.law.on_doubles = nullptr;  // as if it pointed into device memory
  ASSERT_FALSE(takes_any_numbers(spec.law));
  EXPECT_EQ(strategy_for(spec), "hip/gen");
  const Variable other("HIP_STANDIN_KIND", new_kind_of_card());
  const Variable fault("HIP_STANDIN_LOSE_BLOCK", "AmdMatrixCores");
  EXPECT_EQ(strategy_for(spec), "hip/magma");
}

TEST_F(FirstUse, WithNothingToFallBackToItIsAnError) {
  const Variable fault("HIP_STANDIN_LOSE_BLOCK", "apply_law");
  EXPECT_THAT(
      [&] { strategy_for(hexahedra.spec, "hip/ref"); },
      testing::ThrowsMessage<Error>(AllOf(HasSubstr("differs from the plain reference"), HasSubstr("--backend cpu"))));
}

TEST(ReferenceComparison, SeesAKernelThatIsSlightlyOff) {
  const auto backend = open_backend("cpu/ref", Communicator::world());
  const TermSpec spec = square_trial(Shape::triangle, 2).spec;
  const ReferenceComparison comparison(spec);
  const auto difference_of = [&](const TermSpec& applied) {
    const auto term = backend->make_term(applied);
    return comparison.difference(backend->device(), 1, [&](const TermArguments& arguments) { term->apply(arguments); });
  };
  EXPECT_EQ(difference_of(spec), 0);
  for (const double error : {1e-7, std::nan("")}) {
    TermSpec spoilt = spec;
    Basis basis = *spec.outputs[0].basis;
    basis.derivatives.back() += error;
    spoilt.outputs[0].basis = std::make_shared<const Basis>(basis);
    EXPECT_GT(difference_of(spoilt), ReferenceComparison::tolerance(Precision::fp64));
  }
}

}  // namespace
}  // namespace lobatto::test
