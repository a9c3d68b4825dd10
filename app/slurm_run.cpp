#include <fmt/core.h>

#include <functional>

#include "backends/choice/open_backend.h"
#include "base/file_contents.h"
#include "base/log.h"
#include "cluster/plan/plan.h"
#include "cluster/plan/sweep_plan.h"
#include "cluster/slurm/queue.h"
#include "commands.h"
#include "io/folder/folder_claim.h"
#include "io/folder/swap.h"
#include "io/output_file.h"
#include "results/restart/checkpoint_folder.h"
#include "results/restart/folder_checks.h"
#include "run/sweep/sweep_folder.h"

namespace lobatto {
namespace {

/// The job reads a copy, so the case may be edited while it waits.
constexpr const char* job_case_name = "job-case.yaml";

/// What a job is to run: a case or a sweep.
struct JobInput {
  std::string file;
  std::string completed_text;
  std::vector<InputFile> files;        ///< all others that it reads
  std::function<void()> check_folder;  ///< as the job itself will
  std::function<Plan(int ranks, bool on_gpu)> plan;
};

/// What the job itself would refuse after its wait in the queue, and what it cannot know: where its case came from.
void require_nothing_lost(const JobInput& input, const RunOptions& options, const std::filesystem::path& output) {
  recover_swap(output);
  input.check_folder();

  std::vector<std::filesystem::path> at_risk;
  for (const char* name : {SlurmJob::script_name, SlurmJob::binder_name, SlurmJob::log_name, SlurmJob::number_name})
    at_risk.push_back(output / name);
  if (contents_of(output / job_case_name) != with_checksum(input.completed_text))
    at_risk.push_back(output / job_case_name);
  if (contents_of(input.file) != input.completed_text)
    for (const std::string& name : layout::results_in(output)) at_risk.push_back(output / name);
  std::vector<InputFile> inputs = input.files;
  inputs.push_back({input.file, "case file", {input.file}});
  inputs.push_back({options.slurm.profile, "Slurm profile", {}});
  require_inputs_spared(inputs, at_risk);
}

std::filesystem::path state_to_overwrite(const std::filesystem::path& folder) {
  const std::vector<std::filesystem::path> unfinished = unfinished_run_files(folder);
  return unfinished.empty() ? checkpoint_state_file(folder) : unfinished.front();
}

ExitStatus submit(const JobInput& input, const RunOptions& options, const std::filesystem::path& output) {
  const Communicator world = Communicator::world();
  if (world.size() > 1)
    throw input_error({}, "with --slurm, the job starts the ranks", "Run it without mpirun or srun.");
  const Site site(options.slurm.profile, options.slurm.sbatch);
  if (!options.slurm.no_submit) require_sbatch();
  const int ranks = std::max(options.ranks, 1);

  // Two submissions must not both find the queue empty. This is not the run's own lock, which a job may need at once.
  const FolderClaim submission(output, ".lobatto-submission");
  const std::filesystem::path folder = std::filesystem::canonical(output);
  const NextJob next = options.slurm.no_submit ? NextJob::written_only : NextJob::submitted;
  if (const std::string job = job_in_queue(folder, site.clusters(), next); !job.empty())
    throw input_error({}, fmt::format("job {} is still in the queue for '{}'", job, output.string()),
                      "Wait for it, cancel it with scancel, or name another folder with --output.");
  {
    const FolderClaim claim(output);
    on_root(world, [&] { require_nothing_lost(input, options, output); });
    const std::string backend = site.backend_for(options.backend);
    const Plan plan = input.plan(ranks, means_gpu(backend, world));
    for (const std::string& warning : plan.warnings) log::notice(warning);

    Words arguments{job_case_name, "--backend", backend, "--output", "."};
    if (options.quiet) arguments.emplace_back("--quiet");
    if (!options.petsc_options.empty()) arguments.emplace_back("--");
    arguments.insert(arguments.end(), options.petsc_options.begin(), options.petsc_options.end());
    write_job({.folder = folder,
               .ranks = ranks,
               .arguments = arguments,
               .runs = {},
               .restart = options.restart,
               .outdated_state = options.overwrite ? state_to_overwrite(folder) : ""},
              site);
    write_job_file(folder / job_case_name, input.completed_text);
  }
  log::info(
      options.slurm.no_submit
          ? "written; submit it with: sbatch " + shell_quoted({folder / SlurmJob::script_name})
          : fmt::format("{}, which writes to {}", submit_job(folder, site), (folder / SlurmJob::log_name).string()));
  return ExitStatus::done;
}

}  // namespace

ExitStatus slurm_run(const StagedCase& input, const RunOptions& options, const std::filesystem::path& output) {
  const auto check_folder = [&] {
    if (!options.overwrite) require_no_unfinished_run(input, output, options.restart);
    require_inputs_spared(input, output);
  };
  const auto plan = [&](int ranks, bool on_gpu) {
    return plan_run(input, case_statistics(input, Communicator::world()), input.mesh(), ranks, on_gpu);
  };
  return submit({input.file, input.completed_text, files_read_by(input), check_folder, plan}, options, output);
}

ExitStatus slurm_run(const CaseSweep& sweep, const RunOptions& options, const std::filesystem::path& output) {
  const auto check_folder = [&] { require_usable_folder(sweep, output, {options.restart, options.overwrite}); };
  const auto plan = [&](int ranks, bool on_gpu) {
    const LargestPoint largest = largest_point(sweep, ranks, on_gpu, Communicator::world());
    return plan_run(largest.input, largest.statistics, largest.input.mesh(), ranks, on_gpu);
  };
  return submit({sweep.file(), sweep.completed_text(), sweep.input_files(), check_folder, plan}, options, output);
}

}  // namespace lobatto
