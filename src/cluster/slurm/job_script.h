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

  /// The backend that a job takes for this `--backend`, as far as the profile decides it.
  std::string backend_for(const std::string& asked) const;

  /// The clusters that sbatch would choose from, as `--clusters` lists them; empty for the local one.
  std::string clusters() const;

  std::string directives;  ///< the profile's #SBATCH lines
  std::string commands;    ///< its other lines
  Words options;
};

struct SlurmJob {
  static constexpr const char* script_name = "job.sbatch";
  static constexpr const char* log_name = "job.log";
  static constexpr const char* binder_name = "bind-gpu";
  static constexpr const char* number_name = "job.id";
  /// Names the cluster of that job.
  static constexpr const char* cluster_name = ".lobatto-cluster";

  std::filesystem::path folder;  ///< absolute: it holds the script and the log, and the job runs in it
  int ranks = 1;
  Words arguments;  ///< of `lobatto run`
  Words runs;       ///< for a point of a study, the output folder of each repeat
  /// Whether the job goes on from another job's checkpoint. A requeued one always goes on from its own.
  bool restart = false;
  /// The state file of a checkpoint that the job is to overwrite, if it still finds it as it is now.
  std::filesystem::path outdated_state{};
};

/// The text, and a last line of comment with its checksum.
std::string with_checksum(const std::string& text);

/// Writes a script or a case with its checksum. A file of that name without the right checksum was written or edited by
/// the user, and is set aside.
void write_job_file(const std::filesystem::path& file, const std::string& text);

/// Writes the job's script, and the GPU binder beside it.
void write_job(const SlurmJob& job, const Site& site);

}  // namespace lobatto
