#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "io/summary.h"
#include "mesh/mesh.h"

namespace lobatto {

std::string describe_memory(double host_bytes, double device_bytes, int ranks);

/// Logs the mesh and the backend. Collective.
void log_start(const Summary& summary, const Mesh& mesh);

void log_unknowns(const Summary& summary);

/// Logs where the files of a run, or of a stage, are.
void log_results(const std::filesystem::path& folder);

/// Logs what the run cost, and where its files are.
void log_end(const Summary& summary, const std::filesystem::path& folder);

}  // namespace lobatto
