#pragma once

#include <functional>

#include "io/report_value.h"
#include "model/fields/field.h"
#include "model/sampling/batch.h"

namespace lobatto {

/// Evaluates one report for a solution. Collective.
using FieldReport = std::function<ReportValue(const NodalValues&)>;

/// The entities that a report covers. With `from_all_sides`, for a field that jumps between cells, each is listed for
/// every cell that contains it. Collective.
std::vector<Batch> region_of(const ReportEntry& entry, const Mesh& mesh, bool from_all_sides);

/// Binds a probe, max, min, mean or integral of `field`, or an energy with `field` as its density. The mesh must
/// outlive the result. Collective, and throws on every rank.
FieldReport bind_field_report(const ReportEntry& entry, const Field& field, const Mesh& mesh, int quadrature);

}  // namespace lobatto
