#pragma once

#include <filesystem>
#include <string>

#include "cluster/slurm/job_script.h"

namespace lobatto {

/// Throws an input Error unless jobs can be submitted from here.
void require_sbatch();

/// Submits the job that write_job() left in a folder, and returns a few words on it, such as "submitted as job 12". If
/// Slurm refuses it, an input Error gives the reason.
std::string submit_job(const std::filesystem::path& folder, const Site& site);

enum class NextJob { written_only, submitted };

/// The number of a job for this folder that is waiting or running; empty if there is none. Throws an Error if there may
/// be one and Slurm does not say. `folder` is canonical. It asks the cluster of the folder's last job, the local one,
/// and those that the next job is meant for.
std::string job_in_queue(const std::filesystem::path& folder, const std::string& next_clusters, NextJob next);

}  // namespace lobatto
