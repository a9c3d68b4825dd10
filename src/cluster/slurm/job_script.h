#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "backends/jit/kernel_files.h"
#include "cluster/slurm/shell_words.h"

namespace lobatto {

/// The files of scripts/slurm/, which the executable carries.
std::span<const KernelFile> slurm_files();

/// The names that `--slurm` knows.
Words site_names();

/// A site's profile, with the user's own options for sbatch.
struct Site {
  /// `profile` is one of site_names(), or a file.
  Site(const std::string& profile, const std::string& sbatch_text);

  std::string directives;  ///< the profile's #SBATCH lines
  std::string commands;    ///< its other lines
  Words options;
};

struct SlurmJob {
  static constexpr const char* script_name = "job.sbatch";
  static constexpr const char* log_name = "job.log";

  std::filesystem::path folder;  ///< absolute: it holds the script and the log, and the job runs in it
  int ranks = 1;
  Words arguments;  ///< of `lobatto run`
  Words runs;       ///< for a point of a study, the output folder of each repeat
};

/// Writes the job's script, and the GPU binder beside it.
void write_job(const SlurmJob& job, const Site& site);

}  // namespace lobatto
