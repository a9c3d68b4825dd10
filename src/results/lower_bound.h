// The solvers keep a field above its lower bound at the nodes, but it may still dip below between them.
#pragma once

#include "results/field_reports.h"

namespace lobatto {

/// Wraps a report so that it never gives less than the field's lower bound. A value that is below the bound by no more
/// than the solver's error is raised to it. Any lower value throws NoAnswer.
FieldReport refusing_below_bound(const Field& field, FieldReport report);

/// The field clamped to its lower bound, if it has one, for field files and samples.
Field raised_to_bound(Field field);

}  // namespace lobatto
