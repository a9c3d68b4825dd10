// The tuner may choose any block shape, so each way of laying the fused tensor kernel out must give the same answer.
#include <gtest/gtest.h>

#include "backends/fused/tensor_layout.h"
#include "table.h"
#include "trial.h"

namespace lobatto::test {
namespace {

TEST(BlockShapes, StagingAndLookingAheadChangeNothing) {
  const auto backend = open_gpu_backend("gen");
  for (const Shape shape : {Shape::quadrilateral, Shape::hexahedron}) {
    Trial trial = square_trial(shape, 2);
    ASSERT_GT(staged_bytes(trial.spec, 1), 0);
    const Results reference = reference_results(trial);
    for (const BlockShape block : {BlockShape{1, 1, true, false}, BlockShape{5, 2, true, true}}) {
      trial.spec.block_shape = block;
      TrialRun(*backend, trial, Precision::fp64).expect(on_vendor_of(*backend, "gen"), reference);
    }
  }
}

}  // namespace
}  // namespace lobatto::test
