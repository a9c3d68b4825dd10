#include "run/run.h"

#include <optional>

#include "base/phase.h"
#include "io/vtk/shared_file.h"
#include "results/restart/origin.h"
#include "results/stop_signal.h"
#include "run/stage/log.h"
#include "space/set_up_cache.h"

namespace lobatto {

RunOutcome run_stages(const StagedCase& input, const std::string& backend_name, const std::filesystem::path& output,
                      const Communicator& communicator, const Stopwatch& since_launch, RunFlags flags) {
  listen_for_stop(input.stages.size() > 1 || input.stages.front().input.has_steps, communicator);
  if (is_requeued_with_own_checkpoint(output, communicator)) flags = {.restart = true};
  const Phase phase("Setup");  // covers everything outside the other phases
  Workspace workspace(backend_name, communicator);
  vtk::check_file_limit(communicator);
  CaseRun run(input, output, communicator, flags);
  workspace.load(input);
  std::optional<SetUpCache> cache;
  if (input.stages.size() > 1) cache.emplace(workspace.mesh(), SetUpCache::Extent::host);
  RunOutcome outcome = run.solve(workspace, since_launch);
  if (!outcome.failure) log_end(outcome.summary, output);
  return outcome;
}

void run_case(const Case& input, const std::string& backend_name, const std::filesystem::path& output,
              const Communicator& communicator, const Stopwatch& since_launch, bool restart, bool overwrite) {
  const RunOutcome outcome = run_stages(as_only_stage(input), backend_name, output, communicator, since_launch,
                                        {.restart = restart, .overwrite = overwrite});
  if (outcome.failure) throw Error(*outcome.failure);
}

}  // namespace lobatto
