// The record of a sweep's settled points, from which a restart goes on. Nothing here is collective.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "io/sweep/point_result.h"

namespace lobatto {

struct SweepProgress {
  std::string fingerprint;  ///< of the sweep's case and input files
  std::string job;          ///< the batch job that wrote it, if any
  std::map<std::size_t, PointResult> points{};
  bool is_finished = false;
};

std::filesystem::path sweep_progress_file(const std::filesystem::path& output);

/// Nothing if the folder has none. Throws an input Error if it is damaged, or of a later format.
std::optional<SweepProgress> read_sweep_progress(const std::filesystem::path& output);

/// One whose progress cannot be read counts as unfinished.
bool has_unfinished_sweep(const std::filesystem::path& output);

/// Replaces the file in one step, with that of a sweep that has not finished.
void begin_sweep_progress(const std::filesystem::path& output, const SweepProgress& progress);

void add_to_sweep_progress(const std::filesystem::path& output, std::size_t point, const PointResult& result);

void finish_sweep_progress(const std::filesystem::path& output);

}  // namespace lobatto
