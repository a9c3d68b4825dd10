#pragma once

#include <functional>

#include "io/report_value.h"
#include "model/fields/field.h"

namespace lobatto {

/// Collective.
using FieldReport = std::function<ReportValue(const NodalValues&)>;

/// Binds a probe, max, min, mean or integral of `field`, or an energy whose density it is. The mesh must outlive the
/// result. Collective; so are its errors.
FieldReport bind_field_report(const ReportEntry& entry, const Field& field, const Mesh& mesh, int quadrature);

}  // namespace lobatto
