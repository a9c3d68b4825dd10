#include "backends/gpu/staged/pipeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "backends/gpu/staged/buffers.h"
#include "backends/gpu/staged/per_device.h"
#include "backends/gpu/staged/point_stages.h"
#include "backends/gpu/staged/scratch.h"
#include "backends/gpu/staged/setting.h"
#include "backends/gpu/staged/tables.h"

namespace lobatto::staged {
namespace {

using kernels::staged::Divisor;
using kernels::staged::nodes_per_thread;
using kernels::staged::plain_threads;
using kernels::staged::PointFields;
using kernels::staged::Restriction;

/// Kernels count a chunk's numbers in ints, and the threads of a last block count a little past the end.
constexpr Index max_chunk_numbers = Index{1} << 30;

/// A chunk takes five launches or more, at some microseconds each. One that fits a cache is done in about as long, so
/// chunks are large. Set-up has time to spare, and may be where memory peaks.
Index scratch_limit(Usage usage, std::optional<int> chosen_kib) {
  return Index{1024} * chosen_kib.value_or(usage == Usage::once ? 64 * 1024 : 256 * 1024);
}

/// One kernel serves all of a side's fields, so beside an oriented one the others must not reach its flags.
StageSource restriction_source(const char* function, Precision precision, const std::vector<FieldSpec>& fields) {
  const bool is_oriented = std::any_of(fields.begin(), fields.end(), std::mem_fn(&FieldSpec::is_oriented));
  return {{"kernels/gpu/staged/restriction.h"},
          fmt::format("{}<{}, lobatto::kernels::Lookup::{}>", function, type_of(precision),
                      is_oriented ? "oriented" : "gaps"),
          {"Restriction"},
          plain_threads};
}

StageSource law_source(const TermSpec& spec) {
  StageSource source{spec.law.headers,
                     fmt::format("apply_law<{}>", type_of(spec.precision)),
                     {"PointFields", spec.law.type},
                     plain_threads};
  source.registers = 255;  // all that there are: a law may be of any size
  source.headers.emplace_back("kernels/gpu/staged/pointwise.h");
  return source;
}

/// The gradient on a point has no numbers, and its transpose gives zeros.
class NoSlots final : public BasisAction {
 public:
  NoSlots(GpuDevice& device, const BasisTask& task)
      : device_(&device), column_bytes_(task.to_points ? 0 : task.basis.cell_nodes() * task.number_bytes()) {}

  void load() override {}
  void apply(const void* /*in*/, void* out, int columns, void* /*workspace*/) override {
    device_->zero(out, column_bytes_ * columns);
  }

 private:
  GpuDevice* device_;
  std::size_t column_bytes_;
};

class Pipeline final : public TermKernels {
 public:
  Pipeline(std::shared_ptr<GpuDevice> device, const TermSpec& spec, const MakeAction& make_action, Index scratch_bytes)
      : device_(std::move(device)),
        scratch_(per_device<Scratch>(device_)),
        number_bytes_(bytes_of(spec.precision)),
        points_(spec.rule.size()),
        buffers_(number_bytes_),
        inputs_(describe(spec, true, make_action)),
        outputs_(describe(spec, false, make_action)),
        gather_(*device_, restriction_source("gather_columns", spec.precision, spec.inputs)),
        scatter_(*device_, restriction_source("scatter_columns", spec.precision, spec.outputs)),
        idle_law_(spec.law.parameters) {
    if (spec.points) {
      buffers_.widen(Buffers::workspace, point_stages_.emplace(*device_, spec).workspace());
    } else {
      law_.emplace(*device_, law_source(spec));
    }
    chunk_limit_ = most_cells(scratch_bytes);
  }

  void load() override {
    for (auto* fields : {&inputs_, &outputs_})
      for (const Field& field : *fields)
        if (field.action) field.action->load();
    gather_.load(Restriction{});
    scatter_.load(Restriction{});
    if (point_stages_) return point_stages_->load();
    law_->load(PointFields{}, static_cast<const void*>(idle_law_.data()));
  }

  void apply(const TermArguments& arguments, const void* law) override {
    const int cells = arguments.end_cell - arguments.first_cell;
    const int size = groups_of(cells, groups_of(cells, chunk_limit_));
    Chunk chunk{arguments.first_cell, 0, buffers_.place(*scratch_, size)};
    for (; chunk.first < arguments.end_cell; chunk.first += chunk.cells) {
      chunk.cells = std::min(size, arguments.end_cell - chunk.first);
      apply_chunk(chunk, arguments, law);
    }
  }

 private:
  struct Field {
    FieldType type;
    int nodes = 0;                        ///< of a cell
    int points = 0;                       ///< likewise; at arbitrary points, a nodal field's Chebyshev terms
    std::unique_ptr<BasisAction> action;  ///< nodal fields alone have one
    int buffer = -1;                      ///< which holds a nodal field at the points
    Array<std::byte> weights;
  };

  struct Chunk {
    int first;
    int cells;
    std::vector<std::byte*> buffers;
  };

  std::vector<Field> describe(const TermSpec& spec, bool are_inputs, const MakeAction& make_action) {
    const std::vector<FieldType>& types = are_inputs ? spec.law.inputs : spec.law.outputs;
    std::vector<Field> fields(types.size());
    for (std::size_t i = 0; i < types.size(); ++i) {
      Field& field = fields[i];
      field.type = types[i];
      field.points = points_;
      if (field.type.kind == FieldKind::weight && !spec.points)
        field.weights = upload(*device_, weight_table(spec.rule, field.type.width()), spec.precision);
      if (field.type.kind != FieldKind::nodal) continue;
      const Basis& basis = *(are_inputs ? spec.inputs : spec.outputs).at(i).basis;
      field.nodes = basis.cell_nodes();
      if (spec.points) field.points = basis.cell_points();
      const BasisTask task{spec, basis, field.type, are_inputs};
      field.action = field.type.slots() == 0 ? std::make_unique<NoSlots>(*device_, task) : make_action(*device_, task);
      field.buffer = add_buffer(field, are_inputs);
    }
    return fields;
  }

  int add_buffer(const Field& field, bool is_input) {
    const Index components = field.type.components;
    buffers_.widen(Buffers::at_nodes, components * field.nodes);
    buffers_.widen(Buffers::workspace, components * field.action->workspace());
    return is_input ? buffers_.add_input(point_numbers(field)) : buffers_.add_output(point_numbers(field));
  }

  static Index point_numbers(const Field& field) { return Index{field.type.width()} * field.points; }

  int most_cells(Index scratch_bytes) const {
    const Index cell_bytes = std::max<Index>(1, buffers_.cell_bytes());
    Index widest = cell_bytes / number_bytes_;
    for (const auto* fields : {&inputs_, &outputs_})
      for (const Field& field : *fields) widest = std::max(widest, point_numbers(field));
    return static_cast<int>(std::max<Index>(1, std::min(max_chunk_numbers / widest, scratch_bytes / cell_bytes)));
  }

  /// Where the law finds a field, at the chunk's first cell.
  std::byte* at_points(const Chunk& chunk, Field& field, const FieldArgument& argument) const {
    if (field.type.kind == FieldKind::nodal) return chunk.buffers[field.buffer];
    if (field.type.kind == FieldKind::weight) return field.weights.data();
    const Index numbers = field.type.kind == FieldKind::point_data ? point_numbers(field) : field.type.width();
    return static_cast<std::byte*>(argument.data) + numbers * chunk.first * number_bytes_;
  }

  static void restrict_with(const StageKernel& kernel, const Chunk& chunk, const Field& field, FieldArgument argument) {
    argument.nodes += Index{chunk.first} * field.nodes;
    if (argument.mask) argument.mask += Index{chunk.first} * kernels::mask_words(field.nodes);
    const int count = chunk.cells * field.nodes;
    kernel.launch(
        groups_of(count, Index{plain_threads} * nodes_per_thread),
        Restriction{argument, chunk.buffers[Buffers::at_nodes], count, field.type.components, Divisor(field.nodes)});
  }

  void apply_chunk(const Chunk& chunk, const TermArguments& arguments, const void* law) {
    PointFields fields{.count = chunk.cells * points_, .points = Divisor(std::max(1, points_))};
    for (std::size_t i = 0; i < inputs_.size(); ++i)
      fields.inputs[i] = at_points(chunk, inputs_[i], arguments.inputs[i]);
    for (std::size_t i = 0; i < outputs_.size(); ++i)
      fields.outputs[i] = at_points(chunk, outputs_[i], arguments.outputs[i]);
    std::byte* at_nodes = chunk.buffers[Buffers::at_nodes];
    std::byte* workspace = chunk.buffers[Buffers::workspace];

    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      const Field& field = inputs_[i];
      if (!field.action) continue;
      restrict_with(gather_, chunk, field, arguments.inputs[i]);
      field.action->apply(at_nodes, chunk.buffers[field.buffer], chunk.cells * field.type.components, workspace);
    }
    if (point_stages_) {
      point_stages_->apply(fields, arguments.points, chunk.first, chunk.cells, workspace, law);
    } else {
      law_->launch(groups_of(fields.count, plain_threads), fields, law);
    }
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      const Field& field = outputs_[i];
      if (!field.action) continue;
      field.action->apply(chunk.buffers[field.buffer], at_nodes, chunk.cells * field.type.components, workspace);
      restrict_with(scatter_, chunk, field, arguments.outputs[i]);
    }
  }

  std::shared_ptr<GpuDevice> device_;
  std::shared_ptr<Scratch> scratch_;
  int number_bytes_;
  int points_;
  Buffers buffers_;
  std::vector<Field> inputs_;
  std::vector<Field> outputs_;
  StageKernel gather_;
  StageKernel scatter_;
  std::optional<StageKernel> law_;
  std::optional<PointStages> point_stages_;  ///< in its place, at arbitrary points
  std::vector<std::byte> idle_law_;
  int chunk_limit_ = 1;
};

}  // namespace

Strategy pipeline_strategy(std::shared_ptr<GpuDevice> device, std::string_view name, MakeAction make_action) {
  const char* vendor = device->info().vendor == Vendor::cuda ? "cuda" : "hip";
  const std::optional<int> chosen_kib = count_from_environment("LOBATTO_SCRATCH_KIB");
  return {fmt::format("{}/{}", vendor, name),
          [device = std::move(device), make_action = std::move(make_action), chosen_kib](const TermSpec& spec) {
            return std::make_unique<Pipeline>(device, spec, make_action, scratch_limit(spec.usage, chosen_kib));
          }};
}

}  // namespace lobatto::staged
