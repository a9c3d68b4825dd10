#include "problem/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "basis/element.h"
#include "io/history.h"
#include "io/matrix_market.h"
#include "io/output_folder.h"
#include "io/vtk/writer.h"
#include "problem/heat/fields.h"
#include "problem/heat/reports.h"
#include "problem/heat/steady.h"
#include "problem/results/error_norms.h"
#include "problem/run_log.h"
#include "problem/run_summary.h"

namespace lobatto {
namespace {

void check_degree(const Located<int>& degree, const Mesh& mesh) {
  for (const CellBlock& block : mesh.blocks) {
    const int highest = max_degree(block.shape);
    if (degree.value <= highest) continue;
    throw input_error(degree.place,
                      fmt::format("degree {} is too high for the mesh's {} cells", degree.value, name_of(block.shape)),
                      fmt::format("Use a degree of at most {}, and mesh.refine for more accuracy.", highest));
  }
}

/// Those of `fields` that the case asks to have written, each once.
std::vector<Field> chosen_fields(const std::vector<Field>& fields, const OutputSettings& output) {
  std::vector<Field> chosen;
  for (const Located<std::string>& name : output.fields) {
    const Field& field = find_field(fields, name);
    if (std::none_of(chosen.begin(), chosen.end(), [&](const Field& other) { return other.name == field.name; }))
      chosen.push_back(field);
  }
  return chosen;
}

vtk::PointField point_field(const Field& field, const NodalValues& solution) {
  return {field.name, field.components, !field.needs_gradient,
          [&field, &solution](int block, std::span<const Point> points) -> vtk::CellValues {
            const auto sampler = std::make_shared<FieldSampler>(field, solution, block, points);
            return [sampler](int cell) { return (*sampler)(cell); };
          }};
}

void stage_fields(const OutputFolder& folder, const std::vector<Field>& fields, const NodalValues& solution,
                  std::span<const std::vector<int>> materials) {
  if (fields.empty()) return;
  std::vector<vtk::PointField> written;
  written.reserve(fields.size());
  for (const Field& field : fields) written.push_back(point_field(field, solution));
  vtk::write_fields(folder.staging(), "solution", *solution.space, materials, written);
}

/// Solves and stages the results. A solve that diverged gives no reports or fields: they would pass for answers.
void run_steady_heat(const Case& input, const Mesh& mesh, Backend& backend, const OutputFolder& folder,
                     Summary& summary) {
  Stopwatch phase;
  const HeatModel model = bind_heat_model(input, mesh);
  const std::vector<HeatReport> reports = bind_heat_reports(input, model);
  const std::vector<Field> fields = chosen_fields(heat_fields(model), input.output);
  const Space space = make_space(mesh, input.degree.value);
  const FixedNodes fixed = fix_nodes(model, space);
  summary.dofs = space.global_count;
  summary.seconds.setup += phase.lap();
  log_unknowns(summary);

  const HeatSolution solution = solve_steady_heat(input, model, space, fixed, backend);
  record_solve(summary, solution.solve);
  summary.seconds.setup += solution.setup_seconds;
  summary.seconds.solve = solution.solve_seconds;

  phase.lap();
  if (summary.converged) {
    const NodalValues temperature{&space, solution.temperature};
    for (const HeatReport& report : reports)
      summary.reports.push_back(report({space, fixed, solution.temperature, solution.outflow}));
    if (input.exact) {
      const ErrorNorms norms = error_norms(temperature, *input.exact, input.quadrature.value);
      summary.errors = {{"l2", norms.l2}, {"h1", norms.h1}};
    }
    log_answers(summary);  // before the files, so that a full disk does not take the answers with it
    stage_fields(folder, fields, temperature, model.material_of);
    folder.stage("history.csv", history_header(summary.reports) + history_row(0, 0, summary.reports));
  }
  if (solution.matrix) write_matrix_market(folder.staging() / "matrix.mtx", *solution.matrix, mesh.communicator);
  summary.seconds.output = phase.lap();
}

Error divergence(const Case& input, const Summary& summary) {
  const bool ran_out = summary.solver.reason == "max_iterations";
  const std::string cause =
      fmt::format("the solver {} after {} iterations, with a relative residual of {:.2g} where rtol is {:g}",
                  ran_out ? "had not converged" : "broke down", summary.solver.iterations,
                  summary.solver.relative_residual, input.solver.rtol);
  const std::string remedy = fmt::format(
      "Try {}, or solver.preconditioner: {}. Flat or very stretched cells slow it down: see `lobatto mesh`.",
      ran_out ? "a higher solver.max_iterations" : "solver.precision: double",
      input.solver.preconditioner == PreconditionerKind::multigrid ? "amg" : "multigrid");
  return {ExitStatus::not_converged, input.solver_place, cause, remedy};
}

}  // namespace

void run_case(const Case& input, const std::string& backend_name, const std::filesystem::path& output,
              const Communicator& communicator, const Stopwatch& job) {
  OutputFolder folder(output, communicator);
  folder.stage_case(input.file, input.completed_text);

  Stopwatch phase;
  const std::unique_ptr<Backend> backend = open_backend(backend_name, communicator);  // compiles while the mesh loads
  Summary summary = begin_summary(input, *backend);
  summary.seconds.setup = phase.lap() - backend->compile_seconds();

  const Mesh mesh = load_mesh(input.mesh, communicator);
  check_degree(input.degree, mesh);
  record_mesh(summary, mesh);
  summary.seconds.mesh = phase.lap();
  log_start(summary, mesh);

  run_steady_heat(input, mesh, *backend, folder, summary);

  finish_summary(summary, *backend, job);
  folder.stage(OutputFolder::summary_name, summary_json(summary));
  folder.publish(summary.converged ? OutputFolder::Earlier::replace : OutputFolder::Earlier::keep);
  if (!summary.converged) throw divergence(input, summary);
  log_end(summary, folder.path(), !input.output.fields.empty());
}

}  // namespace lobatto
