#pragma once

#include "analysis/result.h"
#include "io/summary.h"

namespace lobatto {

void record_totals(Summary& summary, const Totals& totals);

/// Records everything in the result except the solution and the matrix.
void record_result(Summary& summary, const Result& result);

/// Sets the status. After a failure or a stop it also clears the reports, which are not the answer to the case; the
/// history still has them.
void record_ending(Summary& summary, const std::optional<Error>& failure);

/// Clears what a solve has found, to make way for another pass. Its time counts as that of the estimates.
void forget_answers(Summary& summary);

/// What the summary's `adaptation` keeps of the present answers.
AdaptationPass pass_of(const Summary& summary);

/// Adds an earlier stage's times and fallbacks to the summary of the whole run.
void add_earlier_stage(Summary& whole, const Summary& stage);

}  // namespace lobatto
