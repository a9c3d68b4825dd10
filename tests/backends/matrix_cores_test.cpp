// The kernel for NVIDIA's matrix cores, with their instruction spelled out. On such a card the conformance table has
// it.
#include <gtest/gtest.h>

#include "backends/gpu/gen_dense.h"
#include "backends/gpu/staged/strategies.h"
#include "trial.h"

namespace lobatto::test {
namespace {

void check(const Trial& trial, Precision precision, const MmaBlock& block) {
  const std::shared_ptr<GpuDevice> device = open_gpu(Vendor::hip, Communicator::world());
  const Strategy mma{"mma", [&](const TermSpec& spec) { return make_gen_mma(spec, block, device); }};
  const Chain chain = [&](const TermSpec& spec) {
    return std::vector{spec.usage == Usage::once ? ref_strategy(device) : mma};
  };
  Backend backend({"mma", device, {device, &device->compiler()}, 0, chain}, Communicator::world());
  TrialRun(backend, trial, precision).expect("mma", reference_results(trial));
}

class MatrixCores : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string absence = gpu_absence(Vendor::hip); !absence.empty()) GTEST_SKIP() << absence;
  }
};

TEST_F(MatrixCores, TakeFieldsOfEveryKind) {
  check(rectangular_trial(Shape::triangle, 2), Precision::fp64, {.cells = 32, .shares = 1});
}

TEST_F(MatrixCores, AddUpTheSharesOfSeveralWarps) {
  check(square_trial(Shape::tetrahedron, 3), Precision::fp64, {.cells = 16, .shares = 3});
}

TEST_F(MatrixCores, TransferInSinglePrecision) {
  check(transfer_trial(Shape::tetrahedron, 3), Precision::fp32, {.cells = 32, .shares = 1});
}

}  // namespace
}  // namespace lobatto::test
