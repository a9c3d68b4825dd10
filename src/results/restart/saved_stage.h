// The final solution of a finished stage, in a checkpoint file. It spares a restart the solve of that stage.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "model/model.h"
#include "results/restart/stage_identity.h"

namespace lobatto {

struct SavedStage {
  Solution solution;    ///< with no reactions
  std::string summary;  ///< the text of its summary.json
};

/// Whether restore_stage could rebuild the solution's space. It cannot for edge elements. Collective.
bool can_save_stage(const Solution& solution);

/// Saves the last of `stages`, whose results in `folder` have this summary. Collective, and throws on every rank.
void save_stage(const std::filesystem::path& folder, std::span<const StageInputs> stages, const Solution& solution,
                const std::string& summary);

/// Nothing unless the last of `stages` was saved from the same cases and mesh, and `folder` still has its results. Any
/// number of ranks can read it. Collective.
std::optional<SavedStage> restore_stage(const std::filesystem::path& folder, std::span<const StageInputs> stages,
                                        const Mesh& mesh, const Model& model);

}  // namespace lobatto
