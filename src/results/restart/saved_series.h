#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "io/checkpoint/series_log.h"
#include "results/recorder.h"
#include "results/restart/kept_files.h"

namespace lobatto {

/// The earlier steps in a checkpoint: the history, the frames and the samples. The cost of saving is proportional to
/// what is new since the last save.
class SavedSeries {
 public:
  explicit SavedSeries(const Job& job);

  /// Stores what is new, and adds the entries that the checkpoint needs to find all of it. For rank 0.
  void save(const Recorder::Progress& progress, CheckpointEntries& entries);

  /// Reads the series back, and stages its frames and samples again. Collective, and throws on every rank.
  Recorder::Progress restore(const CheckpointFile& file);

  /// Removes the files that a killed run kept after its last checkpoint. For rank 0.
  void remove_strays() const;

 private:
  Communicator communicator_;
  SeriesLog log_;
  KeptFiles kept_;
  std::vector<std::string> tables_;
  struct {
    std::size_t history = 0, frames = 0, frame_files = 0;
  } logged_;  ///< how much of each list is already in the log
};

}  // namespace lobatto
