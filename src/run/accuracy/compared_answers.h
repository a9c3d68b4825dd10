// The answers of two solves of one case, side by side.
#pragma once

#include <span>
#include <vector>

#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// An eigenvalue or a report, of whatever kind: those of modes and frequencies count, and so do phases.
struct ComparedAnswer {
  std::span<const double> values;
  ErrorEstimate* error = nullptr;
  /// For each other solve, how far each entry of its answer lies from `values`.
  std::vector<std::vector<double>> changes{};
};

/// Only answers that all the others have too, and that are finite in all. The sign of a mode is no change. The modes of
/// a repeated eigenvalue may mix in any way, so a report of one is compared with those of all of them.
std::vector<ComparedAnswer> compare_answers(Summary& own, std::span<const Summary> others, const Case& input);

/// Replaces the part `space`, and scales the cells' shares to match.
void replace_space_error(ErrorEstimate& error, std::vector<double> part);

}  // namespace lobatto
