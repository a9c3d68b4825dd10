#pragma once

#include "model/case/case.h"

namespace lobatto {

/// The keys `scale` and `outside`, which go with every list of points.
KeyRule point_scale_key();
KeyRule point_outside_key();

/// Reads a record that has the keys `scale` and `outside`, and perhaps `file`.
PointSource point_source_of(const Value& entry);

}  // namespace lobatto
