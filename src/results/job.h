#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "io/checkpoint/checkpoint_file.h"
#include "io/folder/output_folder.h"
#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// What the code that stores results needs to know about a run.
struct Job {
  const Case& input;
  const Mesh& mesh;
  Summary& summary;
  const OutputFolder* folder = nullptr;  ///< a dry run has none, and neither has a trial
  bool restart = false;                  ///< go on from the folder's checkpoint, if it has one
  bool overwrite = false;                ///< discard the folder's checkpoint, even if its run has not finished

  std::vector<ReportValue>
      earlier_reports{};               ///< of the stages before this one; their values are set just before the solve
  CheckpointEntries earlier_stages{};  ///< identifies those stages, since a checkpoint depends on them too
  std::function<void()> before_checkpoint = nullptr;  ///< collective
  /// By name: what each report with `over: time` has been at each step since this start of the run.
  std::map<std::string, std::vector<double>> passing_values{};
};

}  // namespace lobatto
