// The space's error, from the answers at several degrees. Nothing here is collective.
#pragma once

#include <span>

#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// On the lines of a 3D mesh through a point load, the solution has an error that no degree removes, and that only
/// smaller cells reveal. Without a solve on those, the degrees cannot lower a quick estimate.
bool degrees_may_mislead(const Summary& summary, const Case& input);

/// `higher` are solves at the next degree, or the next two. `refined` is one with halved cells, or null.
void estimate_from_higher_degrees(Summary& summary, std::span<const Summary> higher, const Summary* refined,
                                  const Case& input);

/// `lower` are solves at the degree below, and maybe at the one below that.
void estimate_from_lower_degrees(Summary& summary, std::span<const Summary> lower, const Case& input);

/// A fit gets worse again once its degree is high enough to follow the scatter of its points, so its error is the
/// smaller of the changes to the degree below and to the one above. Returns whether the latter are the smaller.
bool estimate_fit(Summary& summary, const Summary& lower, const Summary& higher, const Case& input);

/// Holds the quick estimates to what the answers have changed since the last passes, if those were at the degrees below
/// on the same mesh.
void correct_by_earlier_passes(Summary& summary, const Case& input);

}  // namespace lobatto
