#include "results/recorder.h"

#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/phase.h"
#include "base/stopwatch.h"
#include "base/wording.h"
#include "io/history.h"
#include "io/matrix_market.h"
#include "io/vtk/writer.h"
#include "model/sampling/own_side.h"
#include "results/answers.h"
#include "results/error_norms.h"
#include "results/lower_bound.h"

namespace lobatto {
namespace {

constexpr const char* history_name = "history.csv";
constexpr const char* matrix_name = "matrix.mtx";

/// Those of `fields` that the case asks to have written, each once.
std::vector<Field> chosen_fields(const std::vector<Field>& fields, const OutputSettings& output) {
  std::vector<Field> chosen;
  for (const Located<std::string>& name : output.fields) {
    const Field& field = find_field(fields, name);
    if (std::none_of(chosen.begin(), chosen.end(), [&](const Field& other) { return other.name == field.name; }))
      chosen.push_back(raised_to_bound(field));
  }
  return chosen;
}

/// The fields that are not a component, or the magnitude, of another.
std::vector<Field> whole_fields(const std::vector<Field>& fields) {
  std::vector<Field> whole;
  for (const Field& field : fields) {
    const auto has_it = [&](const Field& other) { return field.name.starts_with(other.name + '_'); };
    if (std::none_of(fields.begin(), fields.end(), has_it)) whole.push_back(raised_to_bound(field));
  }
  return whole;
}

vtk::PointField point_field(const Field& field, const NodalValues& solution) {
  return {field.name, field.components, !field.needs_gradient,
          [&field, &solution](int block, std::span<const Point> points) -> vtk::CellValues {
            const auto sampler = std::make_shared<FieldSampler>(field, solution, block, points);
            return [sampler](int cell) { return (*sampler)(cell); };
          }};
}

void check_exact(const Case& input, int needed) {
  if (input.exact.empty() || std::ssize(input.exact) == needed) return;
  throw input_error(
      input.exact.front().place(),
      fmt::format("the solution has {}, but exact has {}", counted(needed, "component"), input.exact.size()),
      needed == 1 ? "Give one expression." : "Give a list with an expression for each.");
}

}  // namespace

Recorder::Recorder(Job& job, Observables observables)
    : job_(&job),
      observables_(std::move(observables)),
      reports_(bind_reports(job.input, job.mesh, observables_)),
      written_(chosen_fields(observables_.fields, job.input.output)),
      samples_(job.input.output.samples, job.mesh, written_.empty() ? whole_fields(observables_.fields) : written_) {
  check_exact(job.input, observables_.components);
}

void Recorder::record(const Solution& solution) {
  const Phase phase("Output");
  const Stopwatch clock;
  add_to_history(0, solution);
  announce(solution.nodal());  // before the files, so that a full disk does not lose the answers
  if (!written_.empty()) stage_fields("solution", solution.nodal());
  samples_.write(job_->folder->staging(), solution.nodal(), std::nullopt, progress_.sample_bytes);
  stage_series();
  job_->summary.seconds.output += clock.seconds();
}

void Recorder::record_step(int step, const Solution& solution, bool is_last) {
  const Phase phase("Output");
  const Stopwatch clock;
  add_to_history(step, solution);
  if (is_last) announce(solution.nodal());
  const bool is_due = is_last || step % job_->input.output.every == 0;
  if (is_due) samples_.write(job_->folder->staging(), solution.nodal(), step, progress_.sample_bytes);
  if (is_due && !written_.empty()) {
    const std::string name = fmt::format("solution-{:06}", step);
    const std::vector<std::string> files = stage_fields(name, solution.nodal());
    if (job_->mesh.communicator.is_root())
      progress_.frame_files.insert(progress_.frame_files.end(), files.begin(), files.end());
    progress_.frames.push_back({solution.time, name + ".pvtu"});
  }
  if (is_last) stage_series();
  job_->summary.seconds.output += clock.seconds();
}

bool Recorder::reads_step(int step, bool is_last) const {
  const Case& input = job_->input;
  const bool writes = !written_.empty() || !input.output.samples.empty();
  return is_last || !input.reports.empty() || (writes && step % input.output.every == 0);
}

void Recorder::stage_series() {
  if (!progress_.history.empty()) job_->folder->stage(history_name, progress_.history);
  if (!progress_.frames.empty()) job_->folder->stage("solution.pvd", vtk::series_text(progress_.frames));
}

void Recorder::record_matrix(const SparseRows& matrix) {
  const Phase phase("Output");
  const Stopwatch clock;
  write_matrix_market(job_->folder->staging() / matrix_name, matrix, job_->mesh.communicator);
  job_->summary.seconds.output += clock.seconds();
}

void Recorder::add_to_history(int step, const Solution& solution) {
  Summary& summary = job_->summary;
  std::vector<ReportValue>& values =
      job_->input.analysis == Analysis::modal ? summary.mode_reports.emplace_back() : summary.reports;
  values = reports_(solution);
  if (progress_.history.empty()) progress_.history = history_header(values);
  progress_.history += history_row(step, solution.time, values);
}

void Recorder::announce(const NodalValues& solution) {
  const Case& input = job_->input;
  if (!input.exact.empty()) {
    const ErrorNorms norms = error_norms(solution, input.exact, input.quadrature.value);
    job_->summary.errors = {{"l2", norms.l2}, {"h1", norms.h1}};
  }
  log_answers(job_->summary);
}

std::vector<std::string> Recorder::stage_fields(const std::string& name, const NodalValues& solution) const {
#ifdef __GLIBC__
  malloc_trim(0);  // otherwise the fields add to memory that the solver has freed, and set the peak
#endif
  std::vector<vtk::PointField> fields;
  fields.reserve(written_.size());
  for (const Field& field : written_) fields.push_back(point_field(field, solution));
  const MaterialFormulas* formulas = observables_.formulas.get();
  const bool has_jumps = formulas && formulas->any_may_jump();
  const auto regions = has_jumps ? formulas->regions(job_->mesh, solution.time) : std::vector<std::vector<int>>();
  return vtk::write_fields(job_->folder->staging(), name, *solution.space, observables_.materials,
                           has_jumps ? std::span(regions) : observables_.materials, fields);
}

std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder, const Case& input) {
  std::vector files{folder / layout::summary, folder / history_name};
  if (input.output.matrix) files.push_back(folder / matrix_name);
  for (const SamplesEntry& entry : input.output.samples) files.push_back(folder / (entry.name + ".csv"));
  if (input.output.fields.empty()) return files;
  for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    if (name.starts_with("solution") && (name.ends_with(".vtu") || name.ends_with(".pvtu") || name.ends_with(".pvd")))
      files.push_back(file.path());
  }
  return files;
}

}  // namespace lobatto
