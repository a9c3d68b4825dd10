#pragma once

#include "backends/backend.h"
#include "base/stopwatch.h"
#include "io/summary.h"
#include "problem/case/case.h"

namespace lobatto {

/// Of this process.
std::int64_t peak_resident_bytes();

/// What is known before the mesh is. Collective.
Summary begin_summary(const Case& input, const Backend& backend);

/// Collective.
void record_mesh(Summary& summary, const Mesh& mesh);

void record_solve(Summary& summary, const SolveResult& result);
/// After that, for the corrections of IterativeRefinement. If they have failed, so has the run.
void record_refinement(Summary& summary, const SolveResult& corrections);

/// Adds fallbacks and memory, and turns this rank's times into the slowest rank's. Collective.
void finish_summary(Summary& summary, const Backend& backend, const Stopwatch& job);

}  // namespace lobatto
