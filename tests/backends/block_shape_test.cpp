// The tuner may choose any block shape, so each way of laying the fused tensor kernel out must give the same answer.
#include <gtest/gtest.h>

#include "backends/fused/tensor_layout.h"
#include "backends/gpu/block_shapes.h"
#include "table.h"
#include "trial.h"

namespace lobatto::test {
namespace {

TEST(BlockShapes, StagingAndLookingAheadChangeNothing) {
  const auto backend = open_gpu_backend("gen");
  for (const Shape shape : {Shape::quadrilateral, Shape::hexahedron}) {
    TermTrial trial = square_trial(shape, 2);
    ASSERT_GT(staged_bytes(trial.spec, 1), 0);
    const TrialResults reference = reference_results(trial);
    for (const BlockShape block : {BlockShape{1, 1, true, false}, BlockShape{5, 2, true, true}}) {
      trial.spec.block_shape = block;
      TrialRun(*backend, trial, Precision::fp64).expect(on_vendor_of(*backend, "gen"), reference);
    }
  }
}

TEST(BlockShapes, TwoThreadsMayShareALine) {
  const auto backend = open_gpu_backend("gen");
  // Odd and even counts of points, fewer than nodes, and nodes that are the points.
  for (TermTrial trial : {rectangular_trial(Shape::hexahedron, 1), square_trial(Shape::hexahedron, 4),
                          square_trial(Shape::quadrilateral, 8, 5), transfer_trial(Shape::hexahedron, 3)}) {
    trial.spec.block_shape = {.cells = 3, .threads = 256};
    ASSERT_TRUE(backend->block_shapes()->halves_lines(trial.spec, *trial.spec.block_shape));
    TrialRun(*backend, trial, Precision::fp64).expect(on_vendor_of(*backend, "gen"), reference_results(trial));
  }
}

}  // namespace
}  // namespace lobatto::test
