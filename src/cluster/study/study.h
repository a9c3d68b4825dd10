#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "run/read_case.h"

namespace lobatto {

/// A scaling study, as study.json in its folder has it. All else that is known of it lies in the points' folders.
struct ScalingStudy {
  static constexpr int format = 1;
  static constexpr const char* case_name = "study-case.yaml";
  static constexpr const char* table_name = "scaling.csv";
  static constexpr const char* page_name = "scaling.html";
  /// In a point's folder, the exit status of the run that failed.
  static constexpr const char* failure_name = "failed";

  std::filesystem::path folder;  ///< absolute
  std::string title;
  bool weak = false;
  std::string backend;
  std::vector<std::string> petsc_options;
  std::string fingerprint;  ///< of the completed case and its files
  int base_ranks = 0;       ///< in a weak study, the count that the case is sized for
  std::vector<int> ranks;   ///< ascending
  int repeats = 1;
  bool knows_auto = true;  ///< false for one that version 0.1.0 began, whose default preconditioner was multigrid

  std::filesystem::path point_folder(int count) const { return folder / ("ranks-" + std::to_string(count)); }
  /// The output folder of a repeat, within its point's; they count from 1.
  static std::string run_name(int repeat) { return "run-" + std::to_string(repeat); }
};

/// The case, with a fixed degree and no `accuracy`, since every point of a study must do the same work.
StagedCase read_case_of_study(const std::filesystem::path& file, const std::vector<std::string>& overrides);

/// Nothing if the folder holds no study.
std::optional<ScalingStudy> read_study(const std::filesystem::path& folder);

/// Stores `study`, with its case and that one's fingerprint. The finished points of an earlier run of it are added to
/// it; a folder that holds another study is refused.
void begin_study(ScalingStudy& study, const StagedCase& input);

/// The mesh of a weak study on `ranks`: as near to the base's cells a rank as doubling gets from below.
MeshSource weak_mesh(MeshSource mesh, int dimension, int base_ranks, int ranks);

}  // namespace lobatto
