#include "cluster/plan/case_statistics.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "backends/choice/open_backend.h"
#include "cluster/plan/planned_solver.h"
#include "io/table/point_file.h"
#include "mesh/generate/box.h"
#include "mesh/geometry/geometry.h"
#include "model/earlier/fields_from_runs.h"
#include "model/forms/cell_classes.h"
#include "results/recorder.h"
#include "run/stage/bind_model.h"
#include "run/stage/memory_use.h"
#include "run/workspace.h"
#include "space/split_space.h"

namespace lobatto {
namespace {

constexpr int few_cells = 20'000;

/// A group that is chosen by place might be empty in a box of few cells.
constexpr int cells_for_groups = 2'000'000;

/// The same box with at most so many cells, of about the same shape. Kershaw's map needs counts that are multiples
/// of 6.
Box with_few_cells(const Box& whole, int most) {
  const int unit = whole.kershaw == 1 ? 1 : 6;
  Box box = whole;
  for (double share = 0.9; std::accumulate(box.cells.begin(), box.cells.end(), 1.0, std::multiplies<>()) > most;
       share *= 0.9)
    std::ranges::transform(whole.cells, box.cells.begin(), [&](int count) {
      return std::min(count, unit * std::max(1, static_cast<int>(std::lround(share * count / unit))));
    });
  return box;
}

/// The number of points along a direction at which coefficients are checked. An even count avoids the cells' centres,
/// where a coefficient may be singular.
int trial_points(const Mesh& mesh) { return global_cell_count(mesh) > few_cells ? 2 : 4; }

CaseStatistics statistics_of_cells(const Mesh& mesh, const Needs& needs) {
  const auto nodes_at = [&](int degree) { return make_split_space(mesh, degree, needs.seams).space.global_count; };
  CaseStatistics statistics{EntityCounts(mesh, nodes_at), needs.memory};
  const auto cells = static_cast<double>(global_cell_count(mesh));
  for (const ClassOfCells& each : sort_cells(mesh, needs.material_of, needs.material_varies))
    statistics.geometry_fractions[static_cast<int>(each.geometry)] += each.cells.size() / cells;
  mesh.communicator.reduce(std::span<double>(statistics.geometry_fractions), MPI_SUM);
  for (const CellBlock& block : mesh.blocks)
    statistics.geometry_order = std::max(statistics.geometry_order, block.order);
  return statistics;
}

/// The components of the widest field that is averaged between cells, plus one for the weight.
int averaged_numbers(const Case& input, const std::vector<Field>& fields) {
  int widest = 0;
  for (const Located<std::string>& name : input.output.fields)
    if (const Field& field = find_field(fields, name); field.needs_gradient)
      widest = std::max(widest, 1 + field.components);
  return widest;
}

CaseStatistics statistics_of_stage(const Case& input, const Model& model, const Mesh& mesh) {
  const Observables observables = model.observables();
  Summary summary;
  Job job{input, mesh, summary};
  const Recorder recorder(job, observables);  // checks the reports and the output
  model.check_values(trial_points(mesh));

  CaseStatistics statistics = statistics_of_cells(mesh, model.needs());
  statistics.factor_correction = factor_correction(input, statistics, mesh, input.degree.value);
  if (input.degree.value > 1) statistics.coarse_factor_correction = factor_correction(input, statistics, mesh, 1);
  statistics.averaged_numbers = averaged_numbers(input, observables.fields);
  return statistics;
}

}  // namespace

std::vector<CaseStatistics> case_statistics(const StagedCase& input, const Communicator& communicator) {
  const double program_bytes = 1e7 * std::round(static_cast<double>(peak_resident_bytes()) / 1e7 + 1);
  if (const Value* sizes = input.stages.front().input.document["mesh"].find("refine_to"))
    throw input_error(sizes->place, "the size of a run with mesh.refine_to cannot be planned",
                      "Run it with `degree: 1` to see how many cells it has, or plan it with mesh.refine instead.");
  MeshSource source = input.mesh();
  source.refine = 0;
  if (source.box) {
    check_box(*source.box, source.place);
    const bool has_groups = input.stages.front().input.document["mesh"].find("groups") != nullptr;
    source.box = with_few_cells(*source.box, has_groups ? cells_for_groups : few_cells);
  }
  const CaseMesh loaded = load_case_mesh(mesh_user_of(input), source, communicator);

  std::vector<CaseStatistics> all;
  std::vector<ReportValue> reports;
  for (const CaseStage& stage : input.stages) {
    all.push_back(in_stage(stage.name, [&] {
      const FieldsFromRuns fields(stage.input, loaded.mesh);
      const std::unique_ptr<Model> model = bind_model(stage.input, loaded.mesh);
      check_report_formulas(stage.input, loaded.mesh, model->observables(), reports);
      return statistics_of_stage(stage.input, *model, loaded.mesh);
    }));
    all.back().mesh_notes = loaded.notes;
    all.back().program_bytes = program_bytes;
  }
  return all;
}

}  // namespace lobatto
