#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/vtk/series.h"
#include "results/field_files.h"
#include "results/harmonic_reports.h"
#include "results/job.h"
#include "results/reports.h"
#include "results/running_extremes.h"
#include "results/samples.h"
#include "space/sparse_rows.h"

namespace lobatto {

/// Turns solutions into the summary's reports and errors, and into the files of the output folder. Pass only solutions
/// that have converged, since they are stored as answers. A job with no folder gets no files. All methods are
/// collective, and throw on every rank.
class Recorder {
 public:
  /// What has been recorded of a series.
  struct Progress {
    std::string history{};
    std::vector<vtk::Frame> frames{};
    std::vector<std::string> frame_files{};  ///< all the files of the frames; on rank 0 only
    /// The valid size of each staged NAME.csv; anything beyond is dropped.
    std::vector<std::int64_t> sample_bytes{};
    std::vector<RunningExtreme> extremes{};  ///< for each report with `over: time`
  };

  /// Checks the case's reports and output against the mesh, so construct the recorder before the solve.
  Recorder(Job& job, Observables observables);

  /// Starts on the parts of the field files that depend only on the space, while the solver runs.
  void prepare(const std::shared_ptr<const Space>& space);

  /// Evaluates the reports of the one solution of a steady analysis.
  void record(const Solution& solution);
  /// Stages its files.
  void write(const Solution& solution);

  /// Removes all that it has staged, to make way for another pass. Nothing but the destructor may follow.
  void discard();

  /// Records one of a series of time steps, load steps or modes. `solution.time` is the time, the load factor or the
  /// mode's number. Fill in the summary's `solver` before the last step.
  void record_step(int step, const Solution& solution, bool is_last);

  /// Takes a state between two rows into the reports with `over: time`.
  void record_inner_step(const Solution& solution) { follow_reports(solution); }

  /// Records the response at one frequency, which is the solutions' time. Its fields are written as they are at its
  /// peak.
  void record_frequency(int step, const Cycle& cycle, bool is_last);

  /// Whether record_step needs the values of the solution.
  bool reads_step(int step, bool is_last) const;

  /// Waits for the files of the last frame, which are written while the run goes on, and adds them to progress().
  void finish_frame();

  /// Stages the history and the .pvd file of a series that ends before its last step.
  void stage_series();

  void record_matrix(const SparseRows& matrix);

  Progress& progress() { return progress_; }

 private:
  /// The reports of one state. Those with `over: time` have their extreme so far, and the derived ones are 0.
  std::vector<ReportValue> follow_reports(const Solution& solution);
  void add_to_history(int step, const Solution& solution);
  void add_row(int step, double time, std::span<const ReportValue> values);
  void write_step(int step, const Solution& solution, bool is_last);
  void measure_errors(const NodalValues& solution);

  Job* job_;
  Observables observables_;
  Reports reports_;  ///< null in a harmonic analysis, which has the next
  std::optional<HarmonicReports> harmonic_reports_;
  std::vector<Field> written_;
  Samples samples_;
  std::optional<FieldFiles> files_;
  std::optional<vtk::Frame> unfinished_frame_;
  Progress progress_;
};

/// The paths in `folder` that a run of this case may write results to, other than the completed case.
std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder, const Case& input);

}  // namespace lobatto
