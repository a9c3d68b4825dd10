// What `solver.deterministic` does on a GPU: merged tables, slots, and their sums.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <utility>

#include "backends/gpu/gen_dense.h"
#include "backends/gpu/staged/strategies.h"
#include "backends/table.h"
#include "mesh/load/load_mesh.h"
#include "operators/merged_table.h"
#include "samples.h"

namespace lobatto::test {
namespace {

using PlacesByNode = std::map<int, std::vector<int>>;

/// The places of the plain table that each node gets when the threads follow the merged one.
PlacesByNode follow(const MergedTable& merged, int entries, int threads) {
  const int steps = (entries + threads - 1) / threads;
  PlacesByNode places;
  for (int block = 0; block < std::ssize(merged.nodes) / (steps * threads); ++block)
    for (int thread = 0; thread < threads; ++thread) {
      std::vector<int> sum;
      for (int step = 0; step < steps; ++step) {
        const int i = (block * steps + step) * threads + thread;
        EXPECT_LT(merged.sources[i], entries);
        sum.push_back(block * entries + merged.sources[i]);
        if (merged.nodes[i] < 0) continue;
        for (const int place : std::exchange(sum, {})) places[merged.nodes[i]].push_back(place);
      }
    }
  for (auto& entry : places) std::sort(entry.second.begin(), entry.second.end());
  return places;
}

TEST(MergedTable, GivesEveryEntryToItsNodeOnce) {
  std::mt19937 random(11);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int trial = 0; trial < 300; ++trial) {
    const MergingBlock block{.cells = up_to(32), .threads = up_to(70)};
    const int cell_nodes = up_to(20), cells = up_to(70), nodes = up_to(200), gaps = trial % 2 * 10;
    std::vector<int> table;
    PlacesByNode expected;
    for (int place = 0; place < cells * cell_nodes; ++place)
      if (const int node = table.emplace_back(std::max(up_to(nodes + gaps) - gaps, 0) - 1); node >= 0)
        expected[node].push_back(place);
    ASSERT_EQ(follow(merge_table(table, cell_nodes, block), block.cells * cell_nodes, block.threads), expected)
        << "trial " << trial;
  }
}

TEST(MergedTable, WritesOnceForEachNodeOfABlock) {
  const MergedTable merged =
      merge_table(std::vector{0, 1, 2, 1, 2, 3, 2, 3, 4, 2, 5, 6}, 3, {.cells = 4, .threads = 3});
  std::vector<int> written = merged.nodes;
  std::erase(written, -1);
  std::sort(written.begin(), written.end());
  EXPECT_EQ(written, (std::vector{0, 1, 2, 3, 4, 5, 6}));
}

/// A real card takes its matrix cores by itself. The stand-in is told whose to model.
std::unique_ptr<Backend> open_matrix_cores(const MmaBlock& block) {
  if (runs_whole_table()) return open_any("gen");
  const std::shared_ptr<GpuDevice> device = open_gpu(Vendor::hip, Communicator::world());
  const Strategy mma{"mma", [=](const TermSpec& spec) {
                       return std::make_unique<FusedTerm>(spec, gpu_mma_kernel(spec, block), device);
                     }};
  const Chain chain = [=](const TermSpec& spec) {
    return std::vector{spec.usage == Usage::once ? ref_strategy(device) : mma};
  };
  return std::make_unique<Backend>(Backend::Parts{"mma", device, {device, &device->compiler()}, 0, chain},
                                   Communicator::world());
}

/// A x, and then that added to A x.
std::vector<double> twice_the_product(const Form& form) {
  Operator<double> matrix(form);
  const Array<double> x = form.trial->noise<double>();
  Array<double> y = form.test->noise<double>();
  matrix.apply(x, y);
  matrix.add(x, y);
  return y.download();
}

void expect_right_and_repeatable(Backend& backend, Shape shape, int degree, int components) {
  SCOPED_TRACE(backend.name() + ", degree " + std::to_string(degree) + ", components " + std::to_string(components));
  MeshSource source;
  source.box = Box{.cells = runs_whole_table() ? std::vector{13, 11, 7} : std::vector{3, 2, 2}, .shape = shape};
  const Mesh mesh = load_mesh(source, Communicator::world());
  const auto on = [&](Backend& each) {
    if (components < 3) return coupled_form(make_dofs(each, mesh, degree, components));
    return several_fields_form(make_dofs(each, mesh, degree, 2), make_dofs(each, mesh, degree, components));
  };
  backend.require_fixed_order(true);
  const auto reference = open_any("cpu/ref");
  const Form form = on(backend);
  const std::vector<double> product = twice_the_product(form);
  expect_close(product, twice_the_product(on(*reference)));
  EXPECT_EQ(twice_the_product(form), product);
}

TEST(ParallelOrderedSums, BlocksOfSimplicesMergeTheirShares) {
  expect_right_and_repeatable(*open_matrix_cores({.cells = 32, .shares = 1}), Shape::tetrahedron, 2, 1);
  expect_right_and_repeatable(*open_matrix_cores({.cores = MatrixCores::amd}), Shape::tetrahedron, 2, 1);
}

TEST(ParallelOrderedSums, SlotsHoldEveryComponent) {
  const auto backend = open_any("ref");
  for (const int components : {1, 2, 3}) expect_right_and_repeatable(*backend, Shape::tetrahedron, 1, components);
}

TEST(OrderedSums, EveryStrategyWritesToSlots) {
  if (!runs_whole_table()) return expect_right_and_repeatable(*open_any("gen"), Shape::hexahedron, 2, 1);
  for (const char* strategy : {"gen", "shared", "magma"}) {
    const auto backend = open_any(strategy);
    for (const Shape shape : {Shape::hexahedron, Shape::tetrahedron})
      for (const int components : {1, 3}) expect_right_and_repeatable(*backend, shape, 3, components);
  }
}

}  // namespace
}  // namespace lobatto::test
