#include "results/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/phase.h"
#include "base/stopwatch.h"
#include "base/threads.h"
#include "base/wording.h"
#include "io/history.h"
#include "io/matrix_market.h"
#include "io/output_file.h"
#include "model/case/spectral.h"
#include "results/derived_reports.h"
#include "results/error_norms.h"
#include "results/lower_bound.h"

namespace lobatto {
namespace {

constexpr const char* history_name = "history.csv";
constexpr const char* matrix_name = "matrix.mtx";

bool is_harmonic(const Job& job) { return job.input.analysis == Analysis::harmonic; }

const char* time_name(const Job& job) { return is_harmonic(job) ? "frequency" : "time"; }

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
      reports_(is_harmonic(job) ? nullptr : bind_reports(job.input, job.mesh, observables_)),
      written_(chosen_fields(observables_.fields, job.input.output)),
      samples_(job.input.output.samples, job.mesh, written_.empty() ? whole_fields(observables_.fields) : written_,
               time_name(job)),
      files_(std::in_place, job.mesh, observables_, written_) {
  check_exact(job.input, observables_.components);
  check_running_extremes(job.input);
  if (is_harmonic(job)) harmonic_reports_.emplace(job.input, job.mesh, observables_);
}

void Recorder::prepare(const std::shared_ptr<const Space>& space) {
  if (written_.empty() || !job_->mesh.communicator.all(thread_count() > 1)) return;
  files_->prepare(space, 0);
  if (!job_->input.has_steps && !is_spectral(job_->input.analysis)) files_->begin(job_->folder->staging(), "solution");
}

void Recorder::record(const Solution& solution) {
  const Phase phase("Output");
  const Stopwatch clock;
  add_to_history(0, solution);
  measure_errors(solution.nodal());
  job_->summary.seconds.output += clock.seconds();
}

void Recorder::write(const Solution& solution) {
  if (job_->folder == nullptr) return;
  const Phase phase("Output");
  const Stopwatch clock;
  if (!written_.empty()) files_->write(job_->folder->staging(), "solution", solution);
  samples_.write(job_->folder->staging(), solution.nodal(), std::nullopt, progress_.sample_bytes);
  if (!written_.empty()) files_->finish();
  stage_series();
  job_->summary.seconds.output += clock.seconds();
}

void Recorder::discard() {
  finish_frame();
  files_.reset();
  if (job_->folder == nullptr) return;
  const Communicator& communicator = job_->mesh.communicator;
  communicator.barrier();  // no rank is writing any more
  on_root(communicator, [&] {
    for (const std::filesystem::path& file : result_files_in(job_->folder->staging(), job_->input))
      std::filesystem::remove(file);
  });
}

void Recorder::record_step(int step, const Solution& solution, bool is_last) {
  const Phase phase("Output");
  const Stopwatch clock;
  add_to_history(step, solution);
  write_step(step, solution, is_last);
  job_->summary.seconds.output += clock.seconds();
}

void Recorder::record_frequency(int step, const Cycle& cycle, bool is_last) {
  const Phase phase("Output");
  const Stopwatch clock;
  Summary& summary = job_->summary;
  HarmonicReports::Values values = (*harmonic_reports_)(cycle);
  derive_reports(job_->input, job_->earlier_reports, 0, values.amplitudes);
  if (is_last) mention_undefined_reports(job_->input, values.amplitudes);
  summary.is_per_frequency = true;
  summary.frequencies.push_back(cycle.real().time);
  add_row(step, cycle.real().time, summary.mode_reports.emplace_back(harmonic_reports_->listed(std::move(values))));
  write_step(step, cycle.at(cycle.peak_angle()), is_last);
  summary.seconds.output += clock.seconds();
}

void Recorder::write_step(int step, const Solution& solution, bool is_last) {
  if (is_last) measure_errors(solution.nodal());
  if (job_->folder == nullptr) return;
  const bool is_due = is_last || step % job_->input.output.every == 0;
  if (is_due) samples_.write(job_->folder->staging(), solution.nodal(), step, progress_.sample_bytes);
  if (is_due && !written_.empty()) {
    finish_frame();
    const std::string name = fmt::format("solution-{:06}", step);
    files_->write(job_->folder->staging(), name, solution);
    unfinished_frame_ = {solution.time, name + ".pvtu"};
  }
  if (unfinished_frame_ && files_->is_written()) finish_frame();  // so that a full disk stops the run soon
}

bool Recorder::reads_step(int step, bool is_last) const {
  const Case& input = job_->input;
  const bool writes = !written_.empty() || !input.output.samples.empty();
  return is_last || !input.reports.empty() || (writes && step % input.output.every == 0);
}

void Recorder::finish_frame() {
  const std::optional<vtk::Frame> frame = std::exchange(unfinished_frame_, std::nullopt);
  if (!frame) return;
  const std::vector<std::string> files = files_->finish();
  if (job_->mesh.communicator.is_root())
    progress_.frame_files.insert(progress_.frame_files.end(), files.begin(), files.end());
  progress_.frames.push_back(*frame);
}

void Recorder::stage_series() {
  if (job_->folder == nullptr) return;
  finish_frame();
  if (!progress_.history.empty()) job_->folder->stage(history_name, progress_.history);
  if (!progress_.frames.empty()) job_->folder->stage("solution.pvd", vtk::series_text(progress_.frames));
}

void Recorder::record_matrix(const SparseRows& matrix) {
  const Phase phase("Output");
  const Stopwatch clock;
  write_matrix_market(job_->folder->staging() / matrix_name, matrix, job_->mesh.communicator);
  job_->summary.seconds.output += clock.seconds();
}

std::vector<ReportValue> Recorder::follow_reports(const Solution& solution) {
  std::vector<ReportValue> values = reports_(solution);
  for (std::size_t i = 0; i < values.size(); ++i)
    if (is_over_time(job_->input.reports[i])) job_->passing_values[values[i].name].push_back(values[i].values.front());
  follow_extremes(job_->input, solution.time, values, progress_.extremes);
  auto extreme = progress_.extremes.begin();
  for (const ReportEntry& entry : job_->input.reports)
    if (is_over_time(entry)) job_->summary.report_times[entry.name] = (extreme++)->time;
  return values;
}

void Recorder::add_to_history(int step, const Solution& solution) {
  Summary& summary = job_->summary;
  std::vector<ReportValue>& values =
      finds_modes(job_->input.analysis) ? summary.mode_reports.emplace_back() : summary.reports;
  values = follow_reports(solution);
  derive_reports(job_->input, job_->earlier_reports, solution.time, values);
  add_row(step, solution.time, values);
}

void Recorder::add_row(int step, double time, std::span<const ReportValue> values) {
  if (progress_.history.empty()) progress_.history = history_header(values, time_name(*job_));
  progress_.history += history_row(step, time, values);
}

void Recorder::measure_errors(const NodalValues& solution) {
  const Case& input = job_->input;
  if (input.exact.empty()) return;
  const ErrorNorms norms = error_norms(solution, input.exact, input.quadrature.value);
  job_->summary.errors = {{"l2", norms.l2}, {"h1", norms.h1}};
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
