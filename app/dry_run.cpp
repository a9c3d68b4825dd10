#include <fmt/core.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "backends/choice/open_backend.h"
#include "base/log.h"
#include "base/wording.h"
#include "cluster/plan/plan.h"
#include "commands.h"
#include "results/restart/folder_checks.h"
#include "run/log.h"

namespace lobatto {
namespace {

bool fits_an_integer(LargeCount count) { return count <= std::numeric_limits<std::int64_t>::max(); }

nlohmann::ordered_json whole_number(LargeCount count) {
  return fits_an_integer(count) ? nlohmann::ordered_json(static_cast<std::int64_t>(count))
                                : nlohmann::ordered_json(static_cast<double>(count));
}

void add_size(nlohmann::ordered_json& document, const Plan& plan, const Case& input) {
  document["degree"] = input.degree.value;
  document["dofs"] = whole_number(plan.dofs);
  document["memory"] = {{"host_bytes", whole_number(plan.memory.host_bytes)},
                        {"device_bytes", whole_number(plan.memory.device_bytes)}};
  document["warnings"] = plan.warnings;
}

std::string plan_json(const Plan& plan, const StagedCase& input, int dimension) {
  nlohmann::ordered_json document{
      {"format", 1}, {"ranks", plan.ranks}, {"mesh", {{"dimension", dimension}, {"cells", whole_number(plan.cells)}}}};
  add_size(document, plan, input.stages.back().input);
  for (std::size_t i = 0; input.has_stages() && i < input.stages.size(); ++i) {
    nlohmann::ordered_json& stage = document["stages"].emplace_back();
    stage["name"] = input.stages[i].name;
    add_size(stage, plan.stages[i], input.stages[i].input);
  }
  return document.dump(2);
}

std::string many(LargeCount count, std::string_view noun) {
  return fits_an_integer(count) ? counted(static_cast<std::int64_t>(count), noun)
                                : fmt::format("{:.3g} {}s", count, noun);
}

std::string memory_of(const Plan& plan) {
  return "about " + describe_memory(plan.memory.host_bytes, plan.memory.device_bytes, plan.ranks);
}

/// It is only a notice, since the folder may have changed by the time of the run.
void mention_refusal(const StagedCase& input, const RunOptions& options, const std::filesystem::path& output) {
  try {
    if (!options.overwrite) require_no_unfinished_run(input, output, options.restart);
    require_inputs_spared(input, output);
  } catch (const Error& refusal) {
    log::notice(fmt::format("the run would be refused: {}\n  {}", refusal.cause(), refusal.remedy()));
  } catch (const std::filesystem::filesystem_error& failure) {
    log::notice(fmt::format("cannot check '{}': {}", failure.path1().string(), failure.code().message()));
  }
}

}  // namespace

ExitStatus dry_run(const StagedCase& input, const RunOptions& options, const std::filesystem::path& output) {
  const Communicator world = Communicator::world();
  const int ranks = options.ranks > 0 ? options.ranks : world.size();
  const std::vector<CaseStatistics> statistics = case_statistics(input, world);
  const bool on_gpu = means_gpu(options.backend, world);
  const Plan plan = plan_run(input, statistics, input.mesh(), ranks, on_gpu);
  if (options.json) {
    log::set_quiet(false);
    log::info(plan_json(plan, input, statistics.front().counts.dimension()));
  } else {
    log::line("case", "fits its mesh; nothing was solved");
    log::line("mesh", fmt::format("{} on {}", many(plan.cells, "cell"), counted(ranks, "rank")));
    statistics.front().mesh_notes.log();
    for (std::size_t i = 0; i < input.stages.size(); ++i) {
      const CaseStage& stage = input.stages[i];
      log::line("space", fmt::format("{} at degree {}{}", many(plan.stages[i].dofs, "DoF"), stage.input.degree.value,
                                     stage.name.empty() ? "" : ", in stage " + stage.name));
    }
    log::line("memory", memory_of(plan));
    if (!on_gpu && options.backend == "auto")  // a login node has no GPU, though the job may
      log::line("on GPUs", memory_of(plan_run(input, statistics, input.mesh(), ranks, true)));
  }
  for (const std::string& warning : plan.warnings) log::notice(warning);
  if (world.is_root()) mention_refusal(input, options, output);
  return ExitStatus::done;
}

}  // namespace lobatto
