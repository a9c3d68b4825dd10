#include <csignal>
#include <filesystem>

#include "base/log.h"
#include "commands.h"
#include "problem/run.h"

namespace lobatto {
namespace {

const Stopwatch since_launch;

}  // namespace

ExitStatus run_command(const RunOptions& options) {
  log::set_quiet(options.quiet);
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on the size of files is then an error like a full disk, and no crash
  const Communicator world = Communicator::world();
  const std::filesystem::path file = options.case_file;
  if (options.ranks > 0 && !options.dry_run && options.slurm.profile.empty())
    throw input_error({}, "--ranks needs --dry-run or --slurm",
                      "To run on N ranks here, write: mpirun -n N lobatto run ...");
  const Case input = read_case(file, options.overrides, world);
  const std::string output = options.output.empty() ? file.stem().string() + "-output" : options.output;
  if (options.dry_run) return dry_run(input, options);
  if (!options.slurm.profile.empty()) return slurm_run(input, options, output);
  run_case(input, options.backend, output, world, since_launch, options.restart);
  return ExitStatus::done;
}

}  // namespace lobatto
