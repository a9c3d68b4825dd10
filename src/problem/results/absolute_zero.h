// The solvers keep the temperature above absolute zero at the nodes, but it may still dip below between them.
#pragma once

#include <stdexcept>
#include <string>

#include "problem/results/field_reports.h"

namespace lobatto {

/// Thrown on every rank. Its text names the report and the value.
struct ReportBelowAbsoluteZero : std::runtime_error {
  ReportBelowAbsoluteZero(const std::string& cause, double when) : std::runtime_error(cause), time(when) {}

  double time;
};

/// A report of the temperature that never gives less than `zero`. A value that is below by no more than the solver's
/// error is raised; any other throws ReportBelowAbsoluteZero.
FieldReport refusing_below(double zero, FieldReport report);

/// The field for files and samples: where it is below its `absolute_zero`, it is raised to that.
Field raised_to_absolute_zero(Field field);

}  // namespace lobatto
