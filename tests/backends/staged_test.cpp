// What the staged GPU strategies promise beyond the conformance table.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <climits>
#include <cmath>
#include <deque>
#include <random>

#include "base/error.h"
#include "kernels/gpu/staged/arguments.h"
#include "support/variable.h"
#include "table.h"
#include "trial.h"

namespace lobatto::test {
namespace {

void expect_runs_on(const std::string& strategy, const TermTrial& trial, Precision precision = Precision::fp64) {
  const auto backend = open_gpu_backend(strategy);
  TrialRun run(*backend, trial, precision);
  run.expect(on_vendor_of(*backend, strategy), reference_results(trial));
  EXPECT_THAT(backend->fallbacks(), testing::IsEmpty());
}

TEST(Staged, DivisorIsExactForEveryInt) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
  for (int trial = 0; trial < 20000; ++trial) {
    const int value = trial < 5000 ? trial + 1 : static_cast<int>(random() % INT_MAX >> random() % 31) + 1;
    const kernels::staged::Divisor divisor(value);
    const int last_multiple = INT_MAX / value * value;
    for (const int n : {0, value - 1, value, last_multiple - 1, last_multiple, INT_MAX})
      ASSERT_EQ(divisor.quotient(n), n / value) << n << " / " << value;
  }
}

TEST(Staged, ChunksOfAnySizeGiveTheSameAnswer) {
  for (const char* kib : {"0", "70"}) {  // a cell at a time, and a few chunks of which the last is short
    const Variable scratch("LOBATTO_SCRATCH_KIB", kib);
    for (const char* strategy : {"ref", "shared", "magma"})
      for (const Shape shape : {Shape::hexahedron, Shape::prism}) expect_runs_on(strategy, rectangular_trial(shape, 1));
  }
}

TEST(Staged, TermsShareBoundedScratch) {
  const TermTrial trial = rectangular_trial(Shape::hexahedron, 1);
  const auto scratch_bytes = [&] {
    const auto backend = open_gpu_backend("ref");
    TrialRun first(*backend, trial, Precision::fp64);
    TrialRun second(*backend, trial, Precision::fp64);
    backend->prepare();
    const std::size_t before = backend->device().peak_bytes();
    first.apply();
    second.apply();
    return backend->device().peak_bytes() - before;
  };
  EXPECT_THAT(scratch_bytes(), testing::AllOf(testing::Gt(128U << 10U), testing::Lt(2U << 20U)));
  const Variable scratch("LOBATTO_SCRATCH_KIB", "64");
  EXPECT_LT(scratch_bytes(), 66U << 10U);
}

TEST(Staged, TermsOnSeveralStreamsKeepApart) {
  const Variable scratch("LOBATTO_SCRATCH_KIB", "70");
  const Variable gemm("LOBATTO_GEMM_NODES", "10");
  const auto backend = open_gpu_backend("magma");
  const TermTrial trials[] = {rectangular_trial(Shape::hexahedron, 1), rectangular_trial(Shape::tetrahedron, 1)};
  constexpr int count = 6;
  std::deque<TrialRun> runs;
  for (int i = 0; i < count; ++i) runs.emplace_back(*backend, trials[i % 2], Precision::fp64);
  backend->prepare();
  backend->device().concurrently(count, [&](int i) { runs[i].apply(); });
  for (int i = 0; i < count; ++i)
    expect_agreement(runs[i].results(), reference_results(trials[i % 2]), Precision::fp64);
}

TEST(Staged, TermsThatRunOnceMayHaveAnyTables) {
  const auto backend = open_gpu_backend("shared");
  for (const Shape shape : {Shape::line, Shape::quadrilateral, Shape::hexahedron, Shape::pyramid}) {
    TermTrial trial = rectangular_trial(shape, 1);
    trial.spec.usage = Usage::once;
    double angle = 0;
    for (auto* fields : {&trial.spec.inputs, &trial.spec.outputs})
      for (FieldSpec& field : *fields) {
        if (!field.basis) continue;
        Basis basis = *field.basis;
        for (auto* table : {&basis.values, &basis.derivatives})
          for (double& entry : *table) entry = std::sin(angle += 1);
        field.basis = std::make_shared<const Basis>(std::move(basis));
      }
    TrialRun run(*backend, trial, Precision::fp64);
    run.expect(on_vendor_of(*backend, "ref"), reference_results(trial));
  }
}

TEST(Staged, MagmaTakesEitherPathAtAnySize) {
  for (const char* nodes : {"0", "100000"}) {
    const Variable threshold("LOBATTO_GEMM_NODES", nodes);
    expect_runs_on("magma", rectangular_trial(Shape::tetrahedron, 1));
    for (const Precision precision : {Precision::fp64, Precision::fp32})
      expect_runs_on("magma", square_trial(Shape::tetrahedron, 8), precision);
  }
}

TEST(Staged, ABadSettingIsNamed) {
  const TermTrial trial = square_trial(Shape::line, 1);
  for (const char* name : {"LOBATTO_SCRATCH_KIB", "LOBATTO_GEMM_NODES"})
    for (const char* value : {"many", "-1", "1.5", "99999999999"}) {
      const Variable variable(name, value);
      EXPECT_THAT([&] { open_gpu_backend("magma")->make_term(trial.spec); },
                  testing::ThrowsMessage<Error>(testing::HasSubstr(std::string(name) + " is '" + value + "'")));
    }
}

}  // namespace
}  // namespace lobatto::test
