#pragma once

#include <filesystem>
#include <string>

#include "base/stopwatch.h"
#include "io/folder/output_folder.h"
#include "io/sweep/progress_file.h"
#include "io/sweep/table.h"
#include "run/run_folders.h"
#include "run/sweep/case_sweep.h"

namespace lobatto {

/// Throws an input Error if a sweep with these flags would destroy one of its inputs or an unfinished run, or would mix
/// its points with those of another sweep. It changes nothing, and is for rank 0.
void require_usable_folder(const CaseSweep& sweep, const std::filesystem::path& output, RunFlags flags);

/// The output folder of a sweep, with its table and its progress. Each point has an output folder of its own within
/// it, which is listed as a stage's is. All but the accessors is collective, and throws on every rank.
class SweepFolder {
 public:
  /// Claims the folder, and finds the points that an earlier start has settled. A Slurm job that has been requeued
  /// restarts, whatever the flags. The sweep must outlive this.
  SweepFolder(const CaseSweep& sweep, const std::filesystem::path& output, const Communicator& communicator,
              RunFlags flags);

  const RunFlags& flags() const { return flags_; }
  PointStatus status_of(std::size_t point) const { return table_.results[point].status; }
  std::filesystem::path path_of(std::size_t point) const { return folder_.path() / folder_of_point(point); }

  /// Sets the table of an earlier run aside. Until then the folder is as it was.
  void begin();

  /// Stores the point's result, and now and then publishes the table so far.
  void record(std::size_t point, PointResult result, const Stopwatch& since_launch);

  /// Publishes the table, and returns the text of the summary to rank 0.
  std::string end(RunStatus status, const Stopwatch& since_launch);

 private:
  void take_settled_points();
  std::string publish(RunStatus status, OutputFolder::Earlier earlier, const Stopwatch& since_launch);
  void clear_point(const std::string& name, OutputFolder::Earlier earlier) const;

  const CaseSweep* sweep_;
  Communicator communicator_;
  RunFlags flags_;
  OutputFolder folder_;
  SweepProgress progress_;  ///< on rank 0, as it is at the start
  SweepTable table_;        ///< the other ranks know only the status of an earlier start's points
  Stopwatch since_published_;
  double publishing_seconds_ = 0;
};

}  // namespace lobatto
