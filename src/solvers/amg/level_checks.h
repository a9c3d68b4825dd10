#pragma once

#include <cstdint>

#include "base/error.h"
#include "operators/sparse/distributed_matrix.h"

namespace lobatto::amg {

/// Over all ranks' scalar rows.
struct RowSurvey {
  std::int64_t coupled = 0;  ///< rows with entries off the diagonal
  /// Stretched quadrilaterals and hexahedra, and high degrees, show as positive entries off the diagonal.
  bool is_stretched = false;
};

/// Throws an Error unless all entries are finite and the diagonal is positive. Everything here is collective.
RowSurvey survey_rows(const DistributedMatrix& matrix);

/// A scalar matrix without the entries that are zero but for rounding.
DistributedMatrix without_zeros(DistributedMatrix matrix);

/// With its diagonal times `factor`, and a 1 where that is 0: for an unknown that nothing on the finer level sees.
DistributedMatrix with_full_diagonal(DistributedMatrix matrix, double factor = 1);

Error not_positive_definite();

}  // namespace lobatto::amg
