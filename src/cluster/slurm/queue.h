#pragma once

#include <filesystem>
#include <string>

#include "cluster/slurm/job_script.h"

namespace lobatto {

/// Throws an input Error unless jobs can be submitted from here.
void require_sbatch();

/// Submits the job that write_job() left in a folder, and returns its number. If Slurm refuses it, an input Error gives
/// the reason.
std::string submit_job(const std::filesystem::path& folder, const Site& site);

/// The number of the folder's last job, if that is still waiting or running; else empty.
std::string job_in_queue(const std::filesystem::path& folder);

}  // namespace lobatto
