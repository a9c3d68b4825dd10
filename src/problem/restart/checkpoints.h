#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/stopwatch.h"
#include "io/checkpoint/checkpoint_file.h"
#include "problem/restart/saved_series.h"
#include "problem/results/recorder.h"

namespace lobatto {

/// What an analysis needs to go on from a step, besides the summary's `solver` and solve time, which are kept for it.
struct SavedState {
  std::map<std::string, double> numbers;
  std::vector<std::vector<double>> vectors;  ///< each [node][component], over all of this rank's nodes

  /// Throws an Error if it is missing.
  double number(const std::string& name) const;
};

/// Saves a series of time or load steps as the case asks, or when a signal does, and brings it back for `--restart`.
/// Everything is collective; so are its errors.
class Checkpoints {
 public:
  Checkpoints(Job& job, Recorder& recorder, const Space& space, int components = 1);

  /// The state, with that many vectors, if the job restarts and its folder has a checkpoint. The summary and the
  /// recorder are then as they were just before that step was recorded, so record it again.
  std::optional<SavedState> restore(int vectors);

  /// Recorder::record_step, after a checkpoint if one is due. Fill in the summary's `solver` first. False if a signal
  /// has asked the run to stop: the job then has its failure, and the analysis should return.
  bool record_step(int step, const NodalValues& solution, bool is_last, const std::function<SavedState()>& state);

 private:
  void identify();
  void take_over_folder();
  void save(const SavedState& state, bool is_last);

  Job* job_;
  Recorder* recorder_;
  const Space* space_;
  int components_;
  std::filesystem::path folder_;
  SavedSeries series_;
  std::vector<std::string> digests_;  ///< of the point files, as they were when the run read them
  CheckpointEntries identity_;        ///< this and the next are worked out when first needed
  std::vector<NodeKey> keys_;
  bool owns_folder_ = false;  ///< the checkpoint there is of this run
  bool has_just_restored_ = false;
  bool has_strays_ = false;  ///< the run that is being continued may have kept files after its checkpoint
  Stopwatch since_saved_;
};

/// If the case has steps, SIGTERM and SIGUSR1 will stop it after one, with a checkpoint. If not, SIGUSR1 is ignored.
void listen_for_stop(const Case& input);

}  // namespace lobatto
