// The errors that follow from others.
#pragma once

#include <span>

#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// Gives each answer that has an estimate the part `solver`.
void add_solver_errors(Summary& summary, const Case& input);

/// Gives them the part `earlier_stages`, unless they have it: this fraction of their size.
void add_inherited_errors(Summary& summary, const Case& input, double fraction);

/// A derived report gets the changes that the errors of its operands would make, summed. One that depends on a singular
/// report is singular too, and one that depends on a report with no estimate has none.
void propagate_to_derived_reports(Summary& summary, const Case& input, std::span<const ReportValue> earlier,
                                  double time);

}  // namespace lobatto
