#pragma once

#include <functional>
#include <span>
#include <vector>

#include "io/report_value.h"
#include "problem/solid/fields.h"
#include "problem/solid/restraints.h"

namespace lobatto {

/// A solved solid, as reports see it. Vectors are [node][component], over all of this rank's nodes.
struct SolidState {
  NodalValues displacement;
  std::span<const Restraint> restraints;
  /// Internal forces and springs less loads, in every row and in the user's units. At a restrained node it is the force
  /// of the supports on the body.
  std::span<const double> residual;
};

/// Collective.
using SupportReport = std::function<ReportValue(const SolidState&)>;

/// A `reaction` or a `moment`: that of the supports and springs on the entry's groups. The model must outlive it.
/// Collective; so are its errors.
SupportReport bind_support_report(const ReportEntry& entry, const SolidModel& model, const SolidLaw& law,
                                  int quadrature);

}  // namespace lobatto
