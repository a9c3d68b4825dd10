#include <fmt/core.h>

#include <functional>
#include <limits>
#include <nlohmann/json.hpp>

#include "backends/choice/open_backend.h"
#include "base/log.h"
#include "base/wording.h"
#include "cluster/plan/plan.h"
#include "cluster/plan/sweep_plan.h"
#include "commands.h"
#include "model/case/spectral.h"
#include "results/restart/folder_checks.h"
#include "run/adapt/scope.h"
#include "run/stage/log.h"
#include "run/sweep/sweep_folder.h"

namespace lobatto {
namespace {

bool may_raise_degree(const CaseStage& stage) {
  return stage.input.accuracy.chooses_degree && (!stage.input.reports.empty() || finds_modes(stage.input.analysis));
}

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

/// `points` are those of a sweep, or 0.
std::string plan_json(const Plan& plan, const StagedCase& input, int dimension, std::size_t points) {
  nlohmann::ordered_json document{
      {"format", 1}, {"ranks", plan.ranks}, {"mesh", {{"dimension", dimension}, {"cells", whole_number(plan.cells)}}}};
  add_size(document, plan, input.stages.back().input);
  for (std::size_t i = 0; input.has_stages() && i < input.stages.size(); ++i) {
    nlohmann::ordered_json& stage = document["stages"].emplace_back();
    stage["name"] = input.stages[i].name;
    add_size(stage, plan.stages[i], input.stages[i].input);
  }
  if (points > 0) document["points"] = points;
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
void mention_refusal(const std::function<void()>& check_folder) {
  try {
    if (Communicator::world().is_root()) check_folder();
  } catch (const Error& refusal) {
    log::notice(fmt::format("the run would be refused: {}\n  {}", refusal.cause(), refusal.remedy()));
  } catch (const std::filesystem::filesystem_error& failure) {
    log::notice(fmt::format("cannot check '{}': {}", failure.path1().string(), failure.code().message()));
  }
}

int planned_ranks(const RunOptions& options) {
  return options.ranks > 0 ? options.ranks : Communicator::world().size();
}

void print_plan(const StagedCase& input, const std::vector<CaseStatistics>& statistics, const RunOptions& options,
                std::size_t points = 0) {
  const int ranks = planned_ranks(options);
  const bool on_gpu = means_gpu(options.backend, Communicator::world());
  const Plan plan = plan_run(input, statistics, input.mesh(), ranks, on_gpu);
  if (options.json) {
    log::set_quiet(false);
    log::info(plan_json(plan, input, statistics.front().counts.dimension(), points));
  } else {
    log::line("case", "fits its mesh; nothing was solved");
    log::line("mesh", fmt::format("{} on {}", many(plan.cells, "cell"), counted(ranks, "rank")));
    statistics.front().mesh_notes.log();
    for (std::size_t i = 0; i < input.stages.size(); ++i) {
      const CaseStage& stage = input.stages[i];
      log::line("space", fmt::format("{} at degree {}{}", many(plan.stages[i].dofs, "DoF"), stage.input.degree.value,
                                     stage.name.empty() ? "" : ", in stage " + stage.name));
    }
    if (!adapted_stages(input).empty())
      log::line("accuracy", "these figures are of the first pass; later ones grow up to max_dofs, or the memory");
    else if (std::ranges::any_of(input.stages, may_raise_degree))
      log::line("degree", "the case names none, so these figures may grow tenfold, as far as the memory allows");
    log::line("memory", memory_of(plan));
    if (!on_gpu && options.backend == "auto")  // a login node has no GPU, though the job may
      log::line("on GPUs", memory_of(plan_run(input, statistics, input.mesh(), ranks, true)));
  }
  for (const std::string& warning : plan.warnings) log::notice(warning);
}

}  // namespace

ExitStatus dry_run(const StagedCase& input, const RunOptions& options, const std::filesystem::path& output) {
  print_plan(input, case_statistics(input, Communicator::world()), options);
  mention_refusal([&] {
    if (!options.overwrite) require_no_unfinished_run(input, output, options.restart);
    require_inputs_spared(input, output);
  });
  return ExitStatus::done;
}

ExitStatus dry_run(const CaseSweep& sweep, const RunOptions& options, const std::filesystem::path& output) {
  const Communicator world = Communicator::world();
  const auto [point, input, statistics] =
      largest_point(sweep, planned_ranks(options), means_gpu(options.backend, world), world);
  log::line("sweep", fmt::format("{}; the largest is point {}: {}", many(sweep.size(), "point"), point + 1,
                                 sweep.settings_of(point)));
  print_plan(input, statistics, options, sweep.size());
  mention_refusal([&] { require_usable_folder(sweep, output, {options.restart, options.overwrite}); });
  return ExitStatus::done;
}

}  // namespace lobatto
