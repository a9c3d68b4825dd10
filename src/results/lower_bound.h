// The solvers keep a field above its lower bound at the nodes, but it may still dip below between them.
#pragma once

#include "results/field_reports.h"

namespace lobatto {

/// A report of a field with such a bound, which never gives less. A value that is below it by no more than the solver's
/// error is raised; any other throws NoAnswer.
FieldReport refusing_below_bound(const Field& field, FieldReport report);

/// The field for files and samples: where it is below its bound, if it has one, it is raised to that.
Field raised_to_bound(Field field);

}  // namespace lobatto
