// Every shape, degree, precision and backend against cpu/ref.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <deque>

#include "backends/choice/open_backend.h"
#include "backends/fused/dense_cells.h"
#include "table.h"
#include "trial.h"

namespace lobatto::test {
namespace {

struct Row {
  TermTrial trial;
  std::vector<Precision> precisions;
  TrialResults reference = reference_results(trial);
};

std::vector<Row> whole_table() {
  const std::vector both{Precision::fp64, Precision::fp32};
  std::vector<Row> rows;
  for (const Shape shape : all_shapes) {
    const int highest = shape == Shape::point ? 1 : max_degree(shape);
    for (int degree = highest; degree >= 1; --degree) rows.push_back({square_trial(shape, degree), both});
    for (int degree = 1; degree <= std::min(3, highest); degree += 2)
      rows.push_back({rectangular_trial(shape, degree), both});
    if (highest >= 3) rows.push_back({transfer_trial(shape, 3), both});
    if (dimension_of(shape) > 0) rows.push_back({small_trial(shape), both});
    if (!is_tensor(shape)) continue;
    rows.push_back({square_trial(shape, 4, 5), both});
    rows.push_back({square_trial(shape, 5, 3), both});
  }
  return rows;
}

/// Every shape in both precisions, and the largest cells of the two main shapes.
std::vector<Row> short_table() {
  std::vector<Row> rows;
  for (const Shape shape : all_shapes) {
    rows.push_back({rectangular_trial(shape, shape == Shape::quadrilateral ? 2 : 1), {Precision::fp64}});
    rows.push_back({square_trial(shape, 4), {Precision::fp32}});
  }
  rows.push_back({transfer_trial(Shape::tetrahedron, 3), {Precision::fp32}});
  rows.push_back({small_trial(Shape::tetrahedron), {Precision::fp64}});
  rows.push_back({small_trial(Shape::triangle), {Precision::fp32}});
  for (const Shape shape : {Shape::hexahedron, Shape::tetrahedron})
    rows.push_back({square_trial(shape, max_degree(shape)), {Precision::fp64}});
  return rows;
}

const std::vector<Row>& table() {
  static const std::vector<Row> rows = runs_whole_table() ? whole_table() : short_table();
  return rows;
}

/// All terms are asked for first, so that they compile side by side.
void check_table(Backend& backend, const std::string& strategy) {
  std::deque<TrialRun> runs;
  for (const Row& row : table())
    for (const Precision precision : row.precisions) runs.emplace_back(backend, row.trial, precision);
  ASSERT_FALSE(runs.empty());
  for (const Row& row : table())
    for (std::size_t i = 0; i < row.precisions.size(); ++i, runs.pop_front())
      runs.front().expect(strategy, row.reference);
  EXPECT_THAT(backend.fallbacks(), testing::IsEmpty());
}

void check_gpu(const std::string& strategy) {
  const auto backend = open_gpu_backend(strategy);
  check_table(*backend, on_vendor_of(*backend, strategy));
}

TEST(Conformance, CpuRef) { check_table(*open_backend("cpu/ref", Communicator::world()), "cpu/ref"); }

TEST(Conformance, Cpu) { check_table(*open_backend("cpu", Communicator::world()), "cpu"); }

TEST(Conformance, Ref) { check_gpu("ref"); }
TEST(Conformance, Shared) { check_gpu("shared"); }
TEST(Conformance, Magma) { check_gpu("magma"); }
TEST(Conformance, Gen) { check_gpu("gen"); }

TEST(Conformance, TheTableReachesTheKernelForSmallCells) {
  for (const Shape shape : {Shape::triangle, Shape::tetrahedron}) EXPECT_TRUE(cell_kernel_for(small_trial(shape).spec));
  EXPECT_FALSE(cell_kernel_for(square_trial(Shape::tetrahedron, 4).spec));
}

}  // namespace
}  // namespace lobatto::test
