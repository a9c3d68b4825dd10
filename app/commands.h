#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/error.h"

namespace lobatto {

class CaseSweep;
struct StagedCase;

struct SlurmOptions {
  std::string profile;  ///< empty to run here
  std::string sbatch;
  bool no_submit = false;
};

struct RunOptions {
  std::string case_file;
  std::vector<std::string> overrides;
  std::string backend = "auto";
  std::string output;  ///< empty for ./CASE-output
  bool quiet = false;
  bool restart = false;
  bool overwrite = false;
  bool dry_run = false;
  bool json = false;
  int ranks = 0;  ///< of a dry run or a Slurm job; 0 if not given
  SlurmOptions slurm;
  std::vector<std::string> petsc_options;
};

struct ScaleOptions {
  std::string case_file;
  std::vector<std::string> overrides;
  std::string backend = "auto";
  std::string output;  ///< empty for ./CASE-scaling
  std::vector<int> ranks;
  bool weak = false;
  int repeats = 3;
  SlurmOptions slurm;
  std::vector<std::string> petsc_options;
  std::string collect;
};

struct DoctorOptions {
  std::string backend = "auto";
  bool json = false;
  bool validate = false;
  std::string output = "lobatto-validation";
  std::string part = "all";
  double dofs = 0;  ///< of a rank, in the kernels' timings; 0 to suit the backend
};

struct MeshOptions {
  std::string file;
  double size = 0;  ///< 0 for the default
  bool apart = false;
  bool json = false;
};

struct BenchOptions {
  std::vector<int> problems{3};
  std::vector<int> degrees{2, 4, 6};
  double dofs = 1e6;
  double points = 0;
  int cell_points = 64;
  bool crowded = false;
  std::string solid;
  int quadrature = 0;  ///< 0 for the degree + 2
  std::string backend = "auto";
  std::string shape = "hex";
  std::string geometry = "auto";
  std::string mode = "apply";
  bool tune = false;
  bool json = false;
};

struct SchemaOptions {
  bool markdown = false;
};

ExitStatus run_command(const RunOptions& options);
ExitStatus dry_run(const StagedCase& input, const RunOptions& options, const std::filesystem::path& output);
ExitStatus dry_run(const CaseSweep& sweep, const RunOptions& options, const std::filesystem::path& output);
ExitStatus slurm_run(const StagedCase& input, const RunOptions& options, const std::filesystem::path& output);
ExitStatus slurm_run(const CaseSweep& sweep, const RunOptions& options, const std::filesystem::path& output);
ExitStatus scale_command(const ScaleOptions& options);
ExitStatus doctor_command(const DoctorOptions& options);
/// Makes the folder of `doctor --validate`, and refuses one that holds anything else. Collective.
void prepare_validation_folder(const std::filesystem::path& folder);
/// The rest of `doctor --validate`, on the backend that the checkup found. Its JSON is needed on rank 0 alone.
ExitStatus validate_installation(const DoctorOptions& options, const std::string& backend,
                                 const std::string& checkup_json);
ExitStatus mesh_command(const MeshOptions& options);
ExitStatus bench_command(const BenchOptions& options);
ExitStatus schema_command(const SchemaOptions& options);

}  // namespace lobatto
