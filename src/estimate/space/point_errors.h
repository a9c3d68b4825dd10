#pragma once

#include "estimate/space/reported_field.h"

namespace lobatto {

struct CellShare {
  Entity cell;
  double error;
};

struct PointErrors {
  double error = 0;               ///< the same on every rank
  std::vector<CellShare> shares;  ///< of this rank's cells
};

/// What the cell at `place` adds to the error of a probe or an extreme. The true extreme may also lie in another cell,
/// whose error is larger. Collective, and throws on every rank.
PointErrors point_errors(const Answer& answer, const ReportedField& reported, const Location& place,
                         const Evidence& evidence, const CellErrors& errors);

}  // namespace lobatto
