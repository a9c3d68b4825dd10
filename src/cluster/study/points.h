#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "cluster/study/study.h"

namespace lobatto {

/// The entries of a summary's `seconds`, but for the total.
inline constexpr std::array timed_phases{"mesh", "compile", "setup", "solve", "output"};

/// What the finished runs on one rank count show. Times and iterations are medians.
struct StudyPoint {
  int ranks = 0;
  int runs = 0;
  std::int64_t dofs = 0;
  std::int64_t iterations = 0;
  double seconds = 0, fastest = 0, slowest = 0;  ///< of the solve
  double job_seconds = 0;                        ///< from launch to exit
  /// False if some run was not timed from outside, as in a study of version 0.1.0. It then counts with the time that it
  /// measured itself.
  bool includes_launch = true;
  std::array<double, timed_phases.size()> phases{};
  double efficiency = 0;           ///< throughput() over that of the first point with a run
  std::set<std::string> machines;  ///< each a backend and a device
  std::set<std::string> fallbacks;
  int failed_status = 0;
  std::string failure;  ///< the error of the run that failed

  double dofs_per_rank() const { return static_cast<double>(dofs) / ranks; }
  double throughput() const { return dofs_per_rank() / seconds; }
  bool operator==(const StudyPoint&) const = default;
};

/// Whether that repeat has converged, on that many ranks.
bool is_finished(const ScalingStudy& study, int ranks, int repeat);

StudyPoint read_point(const ScalingStudy& study, int ranks);

/// Writes scaling.csv and scaling.html from the runs that have finished, and returns all the points. Any number of jobs
/// may do so at once.
std::vector<StudyPoint> collect_study(const ScalingStudy& study);

}  // namespace lobatto
