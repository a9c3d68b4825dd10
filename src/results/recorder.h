#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "io/vtk/series.h"
#include "results/job.h"
#include "results/reports.h"
#include "results/samples.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// Turns solutions into the summary's reports and errors, and into the files of the output folder. Give it only those
/// that have converged: the others would pass for answers. Everything is collective; so are its errors.
class Recorder {
 public:
  /// What has been recorded of a series.
  struct Progress {
    std::string history{};
    std::vector<vtk::Frame> frames{};
    std::vector<std::string> frame_files{};    ///< all the files of the frames; on rank 0 only
    std::vector<std::int64_t> sample_bytes{};  ///< of each staged NAME.csv; what it has beyond them is dropped
  };

  /// Checks the case's reports and output against the mesh, so make it before the solve.
  Recorder(Job& job, Observables observables);

  /// The one solution of a steady analysis.
  void record(const Solution& solution);

  /// One of a series of time steps, load steps or modes, at `solution.time`: the time, load factor or mode's number.
  /// Fill in the summary's `solver` before the last.
  void record_step(int step, const Solution& solution, bool is_last);

  /// Whether record_step needs the values of the solution.
  bool reads_step(int step, bool is_last) const;

  /// Stages the history and the .pvd file of a series that ends before its last step.
  void stage_series();

  void record_matrix(const SparseRows& matrix);

  Progress& progress() { return progress_; }

 private:
  void add_to_history(int step, const Solution& solution);
  void announce(const NodalValues& solution);
  std::vector<std::string> stage_fields(const std::string& name, const NodalValues& solution) const;

  Job* job_;
  Observables observables_;
  Reports reports_;
  std::vector<Field> written_;
  Samples samples_;
  Progress progress_;
};

/// The paths in `folder` that have, or may have, the name of a result of this case, other than its completed copy.
std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder, const Case& input);

}  // namespace lobatto
