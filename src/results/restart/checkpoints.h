#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/stopwatch.h"
#include "io/checkpoint/checkpoint_file.h"
#include "results/observer.h"
#include "results/recorder.h"
#include "results/restart/identity.h"
#include "results/restart/saved_series.h"
#include "results/restart/saved_state.h"

namespace lobatto {

/// Saves a series of time or load steps when the case or a signal asks for it, and restores the series for `--restart`.
/// All methods are collective, and throw on every rank.
class Checkpoints {
 public:
  Checkpoints(Job& job, Recorder& recorder, const Space& space, int components);

  /// If the job restarts and its folder has a checkpoint, returns `state` with its numbers and arrays filled in. The
  /// summary's totals and the recorder are then as they were just before that step was recorded, so the caller must
  /// record the step again.
  std::optional<State> restore(State state);

  /// Call it just before the step is recorded, with the totals in the summary. If a signal has asked the run to stop,
  /// it saves the step and returns the Error to end with.
  std::optional<Error> save_if_due(const Step& step);

 private:
  void identify();
  void take_over_folder();
  void announce(Writers writers);
  void save(const State& state, bool is_last);

  Job* job_;
  Recorder* recorder_;
  const Space* space_;
  int components_;
  std::filesystem::path folder_;
  SavedSeries series_;
  FileDigests digests_;         ///< of the point files, as they were when the run read them
  CheckpointEntries identity_;  ///< computed when first needed, like `saved_state_`
  std::optional<SavedState> saved_state_;
  bool owns_folder_ = false;  ///< the checkpoint in the folder belongs to this run
  bool has_just_restored_ = false;
  bool has_strays_ = false;  ///< the run that is being continued may have kept files after its last checkpoint
  Stopwatch since_saved_;
};

}  // namespace lobatto
