#include "results/restart/stage_identity.h"

#include <fmt/core.h>

#include "base/text.h"

namespace lobatto {
namespace {

/// A stage's name has no slash.
std::string prefix_of(const CaseStage& stage) { return fmt::format("stage {}/", stage.name); }

std::string names_of_stages(std::span<const StageInputs> stages) {
  std::string names;
  for (const StageInputs& each : stages) names += each.stage->name + '\n';
  return names;
}

/// The keys that a stage's own restart leaves free, or compares in another way, but that change its final solution.
CheckpointEntries discretization_of(const Case& input) {
  const TimeSettings& time = input.time;
  return {{"degree", std::to_string(input.degree.value)},
          {"time", fmt::format("{} {} {} {}", time.end, time.step.value_or(0), time.tolerance.value_or(0),
                               time.max_step.value_or(0))}};
}

std::optional<std::string> change_in(const CheckpointEntries& stored, const StageInputs& inputs) {
  const std::string prefix = prefix_of(*inputs.stage);
  CheckpointEntries own;
  for (const auto& [name, value] : stored)
    if (name.starts_with(prefix)) own[name.substr(prefix.size())] = value;
  for (const auto& [key, value] : discretization_of(inputs.stage->input))
    if (own[key] != value) return fmt::format("`{}` has changed", key);
  return changed_key(own, inputs.stage->input, inputs.digests);
}

}  // namespace

CheckpointEntries identity_of_earlier(std::span<const StageInputs> earlier) {
  CheckpointEntries entries;
  if (!earlier.empty()) entries[earlier_stages_entry] = names_of_stages(earlier);
  for (const auto& [stage, digests] : earlier) {
    CheckpointEntries own = case_identity(stage->input, digests);
    own.merge(discretization_of(stage->input));
    for (const auto& [name, value] : own) entries[prefix_of(*stage) + name] = value;
  }
  return entries;
}

std::optional<std::string> changed_earlier_stage(const CheckpointEntries& stored,
                                                 std::span<const StageInputs> earlier) {
  const auto names = stored.find(earlier_stages_entry);
  if ((names == stored.end() ? "" : names->second) != names_of_stages(earlier)) return "it followed other stages";
  for (const StageInputs& inputs : earlier)
    if (const std::optional<std::string> change = change_in(stored, inputs))
      return fmt::format("in the earlier stage {}, {}", in_quotes(inputs.stage->name), *change);
  return std::nullopt;
}

}  // namespace lobatto
