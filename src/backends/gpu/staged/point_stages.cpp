#include "backends/gpu/staged/point_stages.h"

#include <fmt/core.h>

#include <algorithm>

#include "basis/series.h"

namespace lobatto::staged {
namespace {

using kernels::staged::LawStage;
using kernels::staged::SeriesStage;

constexpr const char* stages_header = "kernels/points/stages.h";

StageSource series_source(const char* function, const TermSpec& spec, int shared_numbers) {
  return {{stages_header},
          fmt::format("{}<{}>", function, type_of(spec.precision)),
          {"SeriesStage"},
          kernels::max_batch_points,
          shared_numbers * bytes_of(spec.precision)};
}

StageSource point_law_source(const TermSpec& spec) {
  StageSource source{spec.law.headers,
                     fmt::format("apply_law_at_points<{}>", type_of(spec.precision)),
                     {"LawStage", spec.law.type},
                     kernels::max_batch_points};
  source.registers = 255;  // all that there are: a law may be of any size
  source.headers.emplace_back(stages_header);
  return source;
}

}  // namespace

PointStages::PointStages(GpuDevice& device, const TermSpec& spec)
    : cube_(cube_of(spec.points->shape)),
      number_bytes_(bytes_of(spec.precision)),
      inputs_(describe(spec.law.inputs, spec.inputs)),
      outputs_(describe(spec.law.outputs, spec.outputs)),
      to_points_(device, series_source("series_to_points", spec, 0)),
      law_(device, point_law_source(spec)),
      to_series_(device,
                 series_source("points_to_series", spec, kernels::staged::tabulated_points * (3 * longest_ | 1))),
      idle_law_(spec.law.parameters) {}

std::vector<PointStages::Nodal> PointStages::describe(const std::vector<FieldType>& types,
                                                      const std::vector<FieldSpec>& specs) {
  std::vector<Nodal> fields;
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (types[i].kind != FieldKind::nodal) continue;
    const int length = series_length(*specs[i].basis);
    fields.push_back(
        {i, {{}, nullptr, nullptr, types[i].width(), {cube_.dimension, length}, cube_.is_tensor()}, workspace_});
    workspace_ += types[i].width() * kernels::max_batch_points;
    longest_ = std::max(longest_, length);
  }
  return fields;
}

void PointStages::load() {
  to_points_.load(SeriesStage{});
  law_.load(LawStage{}, static_cast<const void*>(idle_law_.data()));
  to_series_.load(SeriesStage{});
}

void PointStages::apply(const kernels::staged::PointFields& fields, kernels::PointArgument points, int first_batch,
                        int batches, std::byte* workspace, const void* law) const {
  points.offsets += first_batch;
  const auto at_points = [&](const Nodal& nodal) { return workspace + Index{nodal.place} * batches * number_bytes_; };
  const auto launch = [&](const StageKernel& kernel, SeriesStage stage, const void* in, void* out) {
    stage.points = points;
    stage.in = in;
    stage.out = out;
    kernel.launch(batches, stage);
  };
  LawStage stage{points, cube_, fields};
  for (const Nodal& input : inputs_) {
    stage.fields.inputs[input.field] = at_points(input);
    launch(to_points_, input.stage, fields.inputs[input.field], at_points(input));
  }
  for (const Nodal& output : outputs_) stage.fields.outputs[output.field] = at_points(output);
  law_.launch(batches, stage, law);
  for (const Nodal& output : outputs_)
    launch(to_series_, output.stage, at_points(output), fields.outputs[output.field]);
}

}  // namespace lobatto::staged
