// sweep.csv and a sweep's summary.json. docs/sweeps.md describes both.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/summary.h"
#include "io/sweep/point_result.h"

namespace lobatto {

inline constexpr const char* sweep_table_name = "sweep.csv";

struct SweepTable {
  std::vector<std::string> keys;
  std::vector<std::vector<std::string>> values;  ///< [point][key], as JSON
  std::vector<PointResult> results;              ///< [point]
};

/// Adds the numbers of a stage's summary to a point's cells: its reports, any eigenvalues or errors, and their
/// estimates. `stage` is the stage's name, or empty.
void add_cells(const Summary& summary, const std::string& stage, PointResult& result);

std::string sweep_csv(const SweepTable& table);

/// `total_seconds` is the time since the launch.
std::string sweep_summary_json(const SweepTable& table, RunStatus status, double total_seconds);

}  // namespace lobatto
