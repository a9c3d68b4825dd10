#include <fmt/core.h>

#include "backends/backend_choice.h"
#include "base/log.h"
#include "cluster/plan/plan.h"
#include "cluster/slurm/queue.h"
#include "commands.h"
#include "io/folder_claim.h"
#include "io/output_file.h"

namespace lobatto {

ExitStatus slurm_run(const Case& input, const RunOptions& options, const std::filesystem::path& output) {
  const Communicator world = Communicator::world();
  if (world.size() > 1)
    throw input_error({}, "with --slurm, the job starts the ranks", "Run it without mpirun or srun.");
  const Site site(options.slurm.profile, options.slurm.sbatch);
  if (!options.slurm.no_submit) require_sbatch();
  const int ranks = std::max(options.ranks, 1);
  const Survey survey = survey_case(input, world);
  const Plan plan = plan_run(input, survey, input.mesh, ranks, means_gpu(options.backend, world));
  for (const std::string& warning : plan.warnings) log::notice(warning);

  std::filesystem::path folder;
  {  // the job may start at once, and claims the folder itself
    const FolderClaim claim(output);
    folder = std::filesystem::canonical(output);
    if (const std::string job = job_in_queue(folder); !job.empty())
      throw input_error({}, fmt::format("job {} is still in the queue for '{}'", job, output.string()),
                        "Wait for it, cancel it with scancel, or name another folder with --output.");
    // The job reads a copy, so the case may be edited while it waits.
    constexpr const char* copy = "job-case.yaml";
    Words arguments{copy, "--backend", options.backend, "--output", "."};
    if (options.quiet) arguments.emplace_back("--quiet");
    if (!options.petsc_options.empty()) arguments.emplace_back("--");
    arguments.insert(arguments.end(), options.petsc_options.begin(), options.petsc_options.end());
    write_job({folder, ranks, arguments, {}}, site);
    replace_file(folder / copy, input.completed_text);
  }
  log::info(options.slurm.no_submit
                ? "written; submit it with: sbatch " + shell_quoted({folder / SlurmJob::script_name})
                : fmt::format("submitted as job {}, which writes to {}", submit_job(folder, site),
                              (folder / SlurmJob::log_name).string()));
  return ExitStatus::done;
}

}  // namespace lobatto
