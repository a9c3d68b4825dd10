#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "backends/gpu/staged/per_device.h"
#include "backends/gpu/staged/pipeline.h"
#include "backends/gpu/staged/scratch.h"
#include "backends/gpu/staged/strategies.h"
#include "backends/gpu/staged/tables.h"
#include "basis/dense.h"

namespace lobatto {
namespace staged {
namespace {

using kernels::staged::Contraction;
using kernels::staged::Divisor;
using kernels::staged::plain_threads;

/// The launches of a task in their order, and the table that they all read.
struct Plan {
  std::vector<Contraction> steps;
  std::vector<double> table;
};

Plan dense_plan(const BasisTask& task) {
  DenseMatrix matrix = task.dense_matrix();
  return {{{matrix.length, Divisor(matrix.rows), Divisor(), Divisor()}}, std::move(matrix.entries)};
}

/// Towards the points it starts with the slowest of the nodes' directions, which becomes the fastest of the points'.
Plan factorised_plan(const BasisTask& task) {
  const Basis& basis = task.basis;
  const bool derives = task.field.directions > 0;
  Plan plan;
  int outer = basis.cell_nodes();
  int inner = 1;
  for (int done = 0; done < basis.dimension; ++done, inner *= basis.points) {
    outer /= basis.nodes;
    plan.steps.push_back({.length = task.to_points ? basis.nodes : basis.points,
                          .results = Divisor(task.to_points ? basis.points : basis.nodes),
                          .outer = Divisor(outer),
                          .inner = Divisor(inner),
                          .keeps_values = task.field.has_values || done + 1 < basis.dimension,
                          .derives = derives,
                          .earlier = derives ? done : 0});
  }
  if (task.to_points) {
    plan.table =
        joined(dense::transposed(basis.values, basis.nodes), dense::transposed(basis.derivatives, basis.nodes));
  } else {
    plan.table = joined(basis.values, basis.derivatives);
    std::reverse(plan.steps.begin(), plan.steps.end());
  }
  return plan;
}

class Contractions final : public BasisAction {
 public:
  Contractions(GpuDevice& device, const BasisTask& task, Plan plan)
      : kernel_(device, {{"kernels/gpu/staged/contraction.h"},
                         fmt::format("contract_{}<{}>", task.direction(), task.number_type()),
                         {"Batch", "Contraction"},
                         plain_threads}),
        table_(upload(device, plan.table, task.term.precision)),
        steps_(std::move(plan.steps)),
        to_points_(task.to_points),
        number_bytes_(task.number_bytes()) {}

  int workspace() const override {
    int numbers = 0;
    for (std::size_t i = 0; i + 1 < steps_.size(); ++i) numbers += result_size(steps_[i]);
    return numbers;
  }

  void load() override { kernel_.load(Batch{}, steps_.front()); }

  void apply(const void* in, void* out, int columns, void* workspace) override {
    auto* spare = static_cast<std::byte*>(workspace);
    for (const Contraction& step : steps_) {
      const bool is_last = &step == &steps_.back();
      kernel_.launch(groups_of(Index{columns} * slot_size(step), plain_threads),
                     Batch{in, is_last ? out : spare, table_.data(), columns}, step);
      if (is_last) break;
      in = spare;
      spare += Index{columns} * result_size(step) * number_bytes_;
    }
  }

 private:
  static int slot_size(const Contraction& step) {
    return step.outer.value() * step.results.value() * step.inner.value();
  }
  int result_size(const Contraction& step) const {
    return slot_size(step) * (to_points_ ? step.point_slots() : step.node_slots());
  }

  StageKernel kernel_;
  Array<std::byte> table_;
  std::vector<Contraction> steps_;
  bool to_points_;
  int number_bytes_;
};

std::unique_ptr<BasisAction> make_ref_action(GpuDevice& device, const BasisTask& task) {
  return std::make_unique<Contractions>(device, task, task.is_factorised() ? factorised_plan(task) : dense_plan(task));
}

}  // namespace
}  // namespace staged

Strategy ref_strategy(std::shared_ptr<GpuDevice> device) {
  return staged::pipeline_strategy(std::move(device), "ref", staged::make_ref_action);
}

void release_staged_scratch(const std::shared_ptr<GpuDevice>& device) {
  staged::per_device<staged::Scratch>(device)->release();
}

}  // namespace lobatto
