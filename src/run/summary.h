#pragma once

#include "analysis/result.h"
#include "backends/backend.h"
#include "base/stopwatch.h"
#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// The peak resident memory of this process.
std::int64_t peak_resident_bytes();

/// A summary with what the case and its mesh say. Collective.
Summary begin_summary(const Case& input, const Mesh& mesh);

/// Collective.
void record_backend(Summary& summary, const Backend& backend);

void record_totals(Summary& summary, const Totals& totals);

/// Records everything in the result except the solution and the matrix.
void record_result(Summary& summary, const Result& result);

/// Sets the status. After a failure or a stop it also clears the reports, which are not the answer to the case; the
/// history still has them.
void record_ending(Summary& summary, const std::optional<Error>& failure);

/// Adds fallbacks and memory, and turns this rank's times into the slowest rank's. Collective.
void finish_summary(Summary& summary, const Backend& backend, const Stopwatch& job);

}  // namespace lobatto
