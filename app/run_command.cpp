#include <csignal>
#include <filesystem>

#include "base/log.h"
#include "commands.h"
#include "results/stop_signal.h"
#include "run/run.h"

namespace lobatto {
namespace {

const Stopwatch since_launch;

/// The loader calls this before it initialises the libraries, which with MPI's start can take seconds.
[[gnu::used, gnu::section(".preinit_array")]] void (*const before_libraries)() = catch_early_stop_signal;

}  // namespace

ExitStatus run_command(const RunOptions& options) {
  log::set_quiet(options.quiet);
  const Communicator world = Communicator::world();
  const std::filesystem::path file = options.case_file;
  if (options.ranks > 0 && !options.dry_run && options.slurm.profile.empty())
    throw input_error({}, "--ranks needs --dry-run or --slurm",
                      "To run on N ranks here, write: mpirun -n N lobatto run ...");
  const Case input = read_case(file, options.overrides, world);
  const std::string output = options.output.empty() ? file.stem().string() + "-output" : options.output;
  if (options.dry_run) return dry_run(input, options, output);
  if (!options.slurm.profile.empty()) return slurm_run(input, options, output);
  std::signal(SIGPIPE, SIG_IGN);  // the results are still wanted when the log's reader has gone
  run_case(input, options.backend, output, world, since_launch, options.restart, options.overwrite);
  if (const std::error_code failure = log::take_stdout_failure())
    log::notice("the results are whole, but the log is cut short: " + failure.message());
  return ExitStatus::done;
}

}  // namespace lobatto
