#include "results/restart/saved_stage.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <utility>

#include "base/file_contents.h"
#include "base/log.h"
#include "io/folder/file_moves.h"
#include "io/folder/layout.h"
#include "io/staged_summary.h"
#include "results/restart/checkpoint_folder.h"
#include "results/restart/identity.h"
#include "results/restart/origin.h"
#include "results/restart/saved_state.h"
#include "results/restart/saved_totals.h"
#include "space/split_space.h"

namespace lobatto {
namespace {

constexpr const char* stage_format_entry = "stage format";
constexpr const char* stage_format = "1";

/// The degree is compared with that of the stored summary, since a case may leave it open.
std::string without_degree(const std::string& text) {
  YAML::Node root = YAML::Load(text);
  root.remove("degree");
  return YAML::Dump(root);
}

bool is_of_stages(const CheckpointFile& file, std::span<const StageInputs> stages, const Mesh& mesh) {
  const auto& [stage, digests] = stages.back();
  return file.entry(stage_format_entry) == stage_format && file.entry("mesh") == mesh_fingerprint(mesh) &&
         without_degree(file.entry("completed case")) == without_degree(portable_text(stage->input, digests)) &&
         !changed_earlier_stage(file.entries(), stages.first(stages.size() - 1));
}

std::optional<Solution> solution_in(const CheckpointFile& file, const Mesh& mesh, int degree, const Model& model) {
  Solution solution{std::make_shared<const Space>(make_split_space(mesh, degree, model.needs().seams).space),
                    model.observables().components};
  if (file.entry("nodes") != std::to_string(solution.space->global_count)) return std::nullopt;
  State state{.arrays = {{"values"}}};
  if (file.width() > solution.components) state.arrays.push_back({"remainders"});
  state = SavedState(*solution.space, solution.components).read(file, std::move(state));
  solution.values = std::move(state.arrays.front().values);
  if (state.arrays.size() > 1) solution.remainders = std::move(state.arrays.back().values);
  solution.time = state.number("time");
  solution.load_time = state.number("load time");
  return solution;
}

}  // namespace

bool can_save_stage(const Solution& solution) {
  const Space& space = *solution.space;
  return space.mesh->communicator.all(solution.edges == nullptr &&
                                      std::ssize(solution.values) == std::int64_t{space.count} * solution.components);
}

void save_stage(const std::filesystem::path& folder, std::span<const StageInputs> stages, const Solution& solution,
                const std::string& summary) {
  const Space& space = *solution.space;
  const Communicator& communicator = space.mesh->communicator;
  const auto& [stage, digests] = stages.back();
  CheckpointEntries entries = identity_of_earlier(stages.first(stages.size() - 1));
  entries.insert({{stage_format_entry, stage_format},
                  {"mesh", mesh_fingerprint(*space.mesh)},
                  {"nodes", std::to_string(space.global_count)},
                  {"completed case", portable_text(stage->input, digests)},
                  {"summary", summary}});
  add_origin(stage->input, entries);

  State state{.numbers = {{"time", solution.time}, {"load time", solution.load_time}},
              .arrays = {{"values", solution.values}}};
  if (communicator.any(!solution.remainders.empty())) {
    state.arrays.push_back({"remainders", solution.remainders});
    state.arrays.back().values.resize(solution.values.size());
  }
  const std::filesystem::path file = saved_stage_file(folder);
  on_root(communicator, [&] {
    std::filesystem::create_directory(file.parent_path());
    if (is_present(file) && !is_checkpoint_file(file)) set_aside(file, "a checkpoint");
  });
  SavedState(space, solution.components).write(file, state, std::move(entries));
}

std::optional<SavedStage> restore_stage(const std::filesystem::path& folder, std::span<const StageInputs> stages,
                                        const Mesh& mesh, const Model& model) {
  const Communicator& communicator = mesh.communicator;
  if (!communicator.any(communicator.is_root() && is_checkpoint_file(saved_stage_file(folder)))) return std::nullopt;
  try {
    const CheckpointFile file(saved_stage_file(folder), communicator);
    if (!is_of_stages(file, stages, mesh)) return std::nullopt;
    const std::string& summary = file.entry("summary");
    if (communicator.any(communicator.is_root() && contents_of(folder / layout::summary) != summary))
      return std::nullopt;
    const Case& input = stages.back().stage->input;
    Summary answers;
    take_answers(summary, answers);
    if (answers.degree != input.degree.value && !input.accuracy.chooses_degree) return std::nullopt;
    std::optional<Solution> solution = solution_in(file, mesh, answers.degree, model);
    if (!solution) return std::nullopt;
    return SavedStage{std::move(*solution), summary};
  } catch (const Error& error) {
    if (error.status() != ExitStatus::bad_input) throw;
    log::notice(fmt::format("{}: {}, so the stage is solved again", error.place().file, error.cause()));
    return std::nullopt;
  }
}

}  // namespace lobatto
