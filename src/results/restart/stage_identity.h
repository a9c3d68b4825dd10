// A stage may use the fields of those before it, so its checkpoint is good only while they stay as they were.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/case/staged_case.h"
#include "results/restart/case_identity.h"

namespace lobatto {

struct StageInputs {
  const CaseStage* stage = nullptr;
  FileDigests digests;  ///< of its point files, as they were when the run read them
};

/// The entry that lists the earlier stages' names. It is absent if there are none.
inline constexpr const char* earlier_stages_entry = "earlier stages";

/// Entries for all that decides the final solutions of these stages.
CheckpointEntries identity_of_earlier(std::span<const StageInputs> earlier);

/// Says how these stages differ from those that the checkpoint followed, if they do.
std::optional<std::string> changed_earlier_stage(const CheckpointEntries& stored, std::span<const StageInputs> earlier);

}  // namespace lobatto
