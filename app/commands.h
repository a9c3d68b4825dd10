#pragma once

#include <string>
#include <vector>

#include "base/error.h"

namespace lobatto {

struct RunOptions {
  std::string case_file;
  std::vector<std::string> overrides;
  std::string backend = "auto";
  std::string output;  ///< empty for ./CASE-output
  bool quiet = false;
};

struct MeshOptions {
  std::string file;
  bool json = false;
};

struct BenchOptions {
  std::vector<int> problems{3};
  std::vector<int> degrees{2, 4, 6};
  double dofs = 1e6;
  double points = 0;
  int cell_points = 64;
  bool crowded = false;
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
ExitStatus mesh_command(const MeshOptions& options);
ExitStatus bench_command(const BenchOptions& options);
ExitStatus schema_command(const SchemaOptions& options);

}  // namespace lobatto
