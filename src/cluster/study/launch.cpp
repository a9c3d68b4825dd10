#include "cluster/study/launch.h"

#include <fmt/core.h>

#include <csignal>
#include <cstdlib>

#include "base/log.h"
#include "base/process.h"
#include "base/text.h"
#include "base/wording.h"
#include "cluster/slurm/job_script.h"
#include "cluster/study/launch_times.h"
#include "cluster/study/points.h"
#include "io/output_file.h"
#include "results/restart/checkpoint_folder.h"

namespace lobatto {
namespace {

volatile std::sig_atomic_t running_launcher = 0;

/// A run that outlived the study would spoil the timings of the next.
void stop_with_launcher(int signal) {
  if (running_launcher > 0) kill(running_launcher, SIGTERM);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Words find_launcher() {
  const char* chosen = std::getenv("LOBATTO_MPIEXEC");
  Words launcher = split_words(chosen ? chosen : "", "LOBATTO_MPIEXEC");
  const Words names = launcher.empty() ? Words{"mpiexec", "mpirun", "srun"} : Words{launcher.front()};
  if (launcher.empty()) launcher.emplace_back();
  for (const std::string& name : names) {
    launcher.front() = find_program(name);
    if (!launcher.front().empty()) return launcher;
  }
  throw input_error({}, fmt::format("cannot find {} to start the runs with", one_of(names)),
                    "Set LOBATTO_MPIEXEC to your MPI's launcher, or write jobs with --slurm.");
}

void record_failure(const ScalingStudy& study, int ranks, int status) {
  replace_file(study.point_folder(ranks) / ScalingStudy::failure_name, fmt::format("{}\n", status));
}

void run_point(const ScalingStudy& study, int ranks, const Words& launcher, const Words& arguments) {
  const std::filesystem::path folder = study.point_folder(ranks);
  std::signal(SIGTERM, stop_with_launcher);
  for (int repeat = 1; repeat <= study.repeats; ++repeat) {
    if (is_finished(study, ranks, repeat)) continue;
    log::progress(fmt::format("{}: run {} of {}", counted(ranks, "rank"), repeat, study.repeats));
    Words command = launcher;
    command.insert(command.end(),
                   {"-n", std::to_string(ranks), this_program(), "run", "--output", ScalingStudy::run_name(repeat)});
    const std::filesystem::path run = folder / ScalingStudy::run_name(repeat);
    const bool restarts = !unfinished_run_files(run).empty();
    if (restarts) command.emplace_back("--restart");
    command.insert(command.end(), arguments.begin(), arguments.end());
    record_launch(run, restarts);
    running_launcher = start_process(command, folder, SlurmJob::log_name, launch_variables());
    const int status = wait_for_process(running_launcher);
    running_launcher = 0;
    record_exit(run);
    if (status != 0) return record_failure(study, ranks, status);
    if (is_finished(study, ranks, repeat)) continue;
    const Error strangers = input_error({}, fmt::format("{} did not start one job of {} ranks", launcher[0], ranks),
                                        "Set LOBATTO_MPIEXEC to the launcher of the MPI that lobatto was built with.");
    replace_file(folder / SlurmJob::log_name, std::string(strangers.what()) + '\n');
    return record_failure(study, ranks, static_cast<int>(strangers.status()));
  }
}

}  // namespace lobatto
