#include "run/run_folders.h"

#include <fmt/core.h>

#include <utility>

#include "base/log.h"
#include "io/folder/file_moves.h"
#include "io/folder/stage_folders.h"
#include "io/folder/swap.h"
#include "io/output_file.h"
#include "mesh/cad/meshing.h"
#include "results/restart/checkpoint_folder.h"
#include "results/restart/folder_checks.h"

namespace lobatto {
namespace {

using Earlier = OutputFolder::Earlier;

bool has_results(const OutputFolder& folder, const Communicator& communicator) {
  return communicator.any(communicator.is_root() && !layout::results_in(folder.path()).empty());
}

}  // namespace

RunFolders::RunFolders(const StagedCase& input, const std::filesystem::path& output, const Communicator& communicator,
                       RunFlags flags)
    : input_(&input), communicator_(communicator), flags_(flags), whole_(output, communicator, [&] {
        for (const std::string& name : stage_folders_in(output)) {
          const FolderClaim claim(output / name);
          recover_swap(output / name);
        }
        if (!flags.overwrite) require_no_unfinished_run(input, output, flags.restart);
        require_inputs_spared(input, output);
      }) {
  whole_.stage_case(input.file, input.completed_text);
  if (!input.has_stages()) return;
  for (const CaseStage& stage : input.stages)
    in_stage(stage.name, [&] { stages_.emplace_back(stage.folder_in(output), communicator); });
}

layout::Names RunFolders::stage_names() const {
  layout::Names names;
  for (std::size_t i = 0; i < stages_.size(); ++i) names.insert(input_->stages[i].name);
  return names;
}

void RunFolders::take_over() {
  if (std::exchange(has_taken_over_, true)) return;
  on_root(communicator_, [&] {
    const layout::Names own = stage_names();
    layout::Names all = stage_folders_in(path());
    all.insert(own.begin(), own.end());
    for (const std::string& name : all) {
      if (flags_.restart && own.contains(name)) continue;
      discard_checkpoint(path() / name);
      discard_saved_stage(path() / name);
    }
    if (own.empty()) return;
    discard_checkpoint(path());
    list_stage_folders(path(), all);
  });
}

void RunFolders::clear_other_stages(Earlier earlier) const {
  on_root(communicator_, [&] {
    const layout::Names own = stage_names();
    for (const std::string& name : stage_folders_in(path()))
      if (!own.contains(name) && is_plain_folder(path() / name)) clear_results(path() / name, earlier);
    if (earlier == Earlier::replace) list_stage_folders(path(), own);
  });
}

/// The summary goes first, since it vouches for all the rest.
void RunFolders::set_earlier_run_aside(std::size_t first_stage) {
  const auto set_aside_results = [&](OutputFolder& folder) {
    if (!has_results(folder, communicator_)) return;
    folder.publish(Earlier::keep_quietly);
    folder.stage_again();
  };
  set_aside_results(whole_);
  for (std::size_t later = first_stage + 1; later < stages_.size(); ++later) set_aside_results(stages_[later]);
  clear_other_stages(Earlier::keep_quietly);
}

void RunFolders::stage_mesh() const {
  const Meshing* meshing = input_->mesh().meshing.get();
  if (meshing == nullptr) return;
  on_root(communicator_, [&] {
    if (!meshing->result) return;
    const layout::Names results = layout::results_in(path());
    std::string name = "mesh.msh";
    for (int number = 2; is_present(path() / name) && !results.contains(name); ++number)
      name = fmt::format("mesh{}.msh", number);
    write_file(whole_.staging() / name, meshing->result->mesh_file);
  });
}

void RunFolders::publish_stage(std::size_t stage, const std::string& summary, bool has_converged) {
  OutputFolder& folder = stages_.empty() ? whole_ : stages_[stage];
  folder.stage(layout::summary, summary);
  if (stages_.empty()) stage_mesh();
  take_over();
  if (!stages_.empty() && !std::exchange(has_published_, true)) set_earlier_run_aside(stage);
  const Earlier earlier = has_converged ? Earlier::replace : stages_.empty() ? Earlier::keep : Earlier::keep_quietly;
  folder.publish(earlier);
  if (stages_.empty()) clear_other_stages(earlier);
}

void RunFolders::publish_whole(const std::string& summary, Ending ending) {
  whole_.stage(layout::summary, summary);
  stage_mesh();
  whole_.publish(ending == Ending::converged ? Earlier::replace : Earlier::update);
  if (ending == Ending::not_yet) whole_.stage_again();
  if (ending == Ending::converged) clear_other_stages(Earlier::replace);
  if (const auto kept = path() / layout::earlier_results;
      ending == Ending::failed && communicator_.is_root() && is_plain_folder(kept))
    log::notice(
        fmt::format("the earlier results that this run has not replaced are in '{}', and in a folder of that "
                    "name within each stage's",
                    kept.string()));
}

}  // namespace lobatto
