// The estimates that need no second solve. All are collective, and throw on every rank.
#pragma once

#include "estimate/evidence.h"

namespace lobatto {

/// Sets the part `space`, the scale and the cells' shares.
void estimate_space_errors(Evidence& evidence);

/// Sets the part `data`, where the quadrature misses some of a formula, and adds to the cells' shares.
void estimate_data_errors(Evidence& evidence);

/// Sets the part `facets`, if the mesh has any.
void estimate_facet_errors(Evidence& evidence);

/// Marks the answers whose exact value is unbounded.
void find_singularities(Evidence& evidence);

/// Those four in turn.
inline void estimate_quickly(Evidence& evidence) {
  estimate_space_errors(evidence);
  estimate_data_errors(evidence);
  estimate_facet_errors(evidence);
  find_singularities(evidence);
}

}  // namespace lobatto
