// The kernel for matrix cores. The stand-in models AMD's instruction, and NVIDIA's is spelled out.
#include <gtest/gtest.h>

#include "backends/gpu/gen_dense.h"
#include "trial.h"

namespace lobatto::test {
namespace {

void check(const TermTrial& trial, Precision precision, const MmaBlock& block) {
  const std::shared_ptr<GpuDevice> device = open_gpu(Vendor::hip, Communicator::world());
  const Strategy mma{"mma", [&](const TermSpec& spec) {
                       return std::make_unique<FusedTerm>(spec, gpu_mma_kernel(spec, block), device);
                     }};
  const Chain chain = [&](const TermSpec&) { return std::vector{mma}; };
  Backend backend({"mma", device, {device, &device->compiler()}, 0, chain}, Communicator::world());
  TrialRun(backend, trial, precision).expect("mma", reference_results(trial));
}

class OnMatrixCores : public testing::TestWithParam<MatrixCores> {
 protected:
  void SetUp() override {
    if (const std::string absence = gpu_absence(Vendor::hip); !absence.empty()) GTEST_SKIP() << absence;
  }
};

TEST_P(OnMatrixCores, TakeFieldsOfEveryKind) {
  check(rectangular_trial(Shape::triangle, 2), Precision::fp64, {.cores = GetParam(), .cells = 32, .shares = 1});
}

TEST_P(OnMatrixCores, AddUpTheSharesOfSeveralWarps) {
  check(square_trial(Shape::tetrahedron, 3), Precision::fp64, {.cores = GetParam(), .cells = 16, .shares = 3});
}

TEST_P(OnMatrixCores, TransferInSinglePrecision) {
  check(transfer_trial(Shape::tetrahedron, 3), Precision::fp32, {.cores = GetParam(), .cells = 32, .shares = 1});
}

INSTANTIATE_TEST_SUITE_P(Vendors, OnMatrixCores, testing::Values(MatrixCores::nvidia, MatrixCores::amd));

}  // namespace
}  // namespace lobatto::test
