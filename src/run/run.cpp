#include "run/run.h"

#include <future>
#include <memory>
#include <optional>

#include "analysis/analysis.h"
#include "backends/choice/open_backend.h"
#include "base/log.h"
#include "base/phase.h"
#include "io/folder/layout.h"
#include "io/folder/output_folder.h"
#include "io/output_file.h"
#include "io/vtk/shared_file.h"
#include "results/restart/checkpoint_folder.h"
#include "results/restart/folder_checks.h"
#include "results/restart/origin.h"
#include "results/stop_signal.h"
#include "run/bind_model.h"
#include "run/case_mesh.h"
#include "run/log.h"
#include "run/run_observer.h"
#include "run/summary.h"

namespace lobatto {
namespace {

/// Solves the case, and stages all its results but the summary. Returns why there is no answer, if there is none.
std::optional<Error> solve_and_record(Job& job, Backend& backend) {
  const Stopwatch binding;
  const std::unique_ptr<Model> model = bind_model(job.input, job.mesh);
  Recorder recorder(job, model->observables());
  RunObserver observer(job, recorder);
  job.summary.seconds.setup += binding.seconds();

  Result result = analyse(job.input, *model, backend, observer);
  record_result(job.summary, result);
  try {
    if (result.solution) recorder.record(*result.solution);
  } catch (const NoAnswer& failure) {
    job.summary.solver.reason = failure.reason();
    result.failure = failure;
  }
  if (result.failure) recorder.stage_series();
  if (result.matrix) recorder.record_matrix(*result.matrix);
  record_ending(job.summary, result.failure);
  return result.failure;
}

}  // namespace

void run_case(const Case& input, const std::string& backend_name, const std::filesystem::path& output,
              const Communicator& communicator, const Stopwatch& since_launch, bool restart, bool overwrite) {
  listen_for_stop(input.has_steps, communicator);
  if (is_requeued_with_own_checkpoint(output, communicator)) {
    restart = true;
    overwrite = false;
  }
  const Phase stage("Setup");  // covers everything outside the other phases
  const std::future<void> device = start_device(backend_name, communicator);  // while the mesh loads
  vtk::check_file_limit(communicator);
  OutputFolder folder(output, communicator, [&] {
    if (!overwrite) require_no_unfinished_run(input, output, restart);
    require_inputs_spared(input, output);
  });
  folder.stage_case(input.file, input.completed_text);

  Stopwatch phase;
  const auto [mesh, mesh_notes] = load_case_mesh(input, input.mesh, communicator);
  Summary summary = begin_summary(input, mesh);
  summary.seconds.mesh = phase.lap();
  device.wait();
  const std::unique_ptr<Backend> backend = open_backend(backend_name, communicator);
  record_backend(summary, *backend);
  summary.seconds.setup = phase.lap() - backend->compile_seconds();
  log_start(summary, mesh);
  mesh_notes.log();

  Job job{
      .input = input, .mesh = mesh, .summary = summary, .folder = &folder, .restart = restart, .overwrite = overwrite};
  const std::optional<Error> failure = solve_and_record(job, *backend);

  finish_summary(summary, *backend, since_launch);
  folder.stage(layout::summary, summary_json(summary));
  folder.publish(failure ? OutputFolder::Earlier::keep : OutputFolder::Earlier::replace);
  const bool saves_last_step = input.checkpoint.every || input.checkpoint.minutes;
  if (failure ? overwrite && !input.has_steps : !saves_last_step)
    on_root(communicator, [&] { discard_checkpoint(folder.path()); });
  if (failure) throw Error(*failure);
  log_end(summary, folder.path());
}

}  // namespace lobatto
