// Which job wrote a checkpoint, and with which settings. That keeps old results from being passed off as new.
#pragma once

#include <filesystem>

#include "io/checkpoint/checkpoint_file.h"
#include "results/job.h"

namespace lobatto {

/// Adds the name of the batch job, from $LOBATTO_JOB, and the case's settings for its steps.
void add_origin(const Case& input, CheckpointEntries& entries);

/// Whether Slurm has requeued this job, and an earlier start of it wrote a checkpoint of the folder or of its stages.
/// Collective.
bool is_requeued_with_own_checkpoint(const std::filesystem::path& output, const Communicator& communicator);

/// For a restart: gives notice if the checkpoint's steps were taken with other settings than the case's. Collective.
void mention_changed_step_setting(const Job& job);

/// For a restart that has no step left to take. Throws an input Error if the case now asks for other steps or solves
/// than the checkpoint's, and otherwise gives notice that the solution is not new. Collective.
void check_restart_without_steps(const Job& job);

}  // namespace lobatto
