#pragma once

#include "analysis/result.h"
#include "backends/backend.h"
#include "base/stopwatch.h"
#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// Of this process.
std::int64_t peak_resident_bytes();

/// What is known before the mesh is. Collective.
Summary begin_summary(const Case& input, const Backend& backend);

/// Collective.
void record_mesh(Summary& summary, const Mesh& mesh);

void record_totals(Summary& summary, const Totals& totals);

/// All of it but the solution and the matrix.
void record_result(Summary& summary, const Result& result);

/// The reports of a run that has failed or was stopped are in its history, and are not the answer to the case.
void record_ending(Summary& summary, const std::optional<Error>& failure);

/// Adds fallbacks and memory, and turns this rank's times into the slowest rank's. Collective.
void finish_summary(Summary& summary, const Backend& backend, const Stopwatch& job);

}  // namespace lobatto
