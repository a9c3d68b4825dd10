// The space's error, from the answers at several degrees.
#pragma once

#include <span>
#include <vector>

#include "io/summary.h"
#include "model/case/case.h"

namespace lobatto {

/// The errors of some of a summary's answers.
using ErrorList = std::vector<const ErrorEstimate*>;

/// On the edges of a 3D mesh that lead away from a point load, the solution has an error that no degree removes, and
/// that only smaller cells reveal. These are of the answers that are read on an edge in such a case. Without a solve on
/// smaller cells, the degrees cannot lower their quick estimates. Collective.
ErrorList errors_hidden_from_degrees(Summary& summary, const Case& input, const Mesh& mesh);

/// Whether kinks between facets make up much of an answer. A higher degree then follows the peaks at those kinks, away
/// from the true answer, so its change is no measure of the space's error.
bool follows_kinks(std::span<const double> values, const ErrorEstimate& error);

/// `higher` are solves at the next degree, or the next two. `refined` is one with halved cells, or null.
void estimate_from_higher_degrees(Summary& summary, std::span<const Summary> higher, const Summary* refined,
                                  const Case& input, const ErrorList& hidden);

/// `lower` are solves at the degree below, and maybe at the one below that.
void estimate_from_lower_degrees(Summary& summary, std::span<const Summary> lower, const Case& input,
                                 const ErrorList& hidden);

/// A fit gets worse again once its degree is high enough to follow the scatter of its points, so its error is the
/// smaller of the changes to the degree below and to the one above. Returns whether the latter are the smaller.
bool estimate_fit(Summary& summary, const Summary& lower, const Summary& higher, const Case& input);

/// Holds the quick estimates to what the answers have changed since the last passes, if those were at the degrees below
/// on the same mesh. Collective.
void correct_by_earlier_passes(Summary& summary, const Case& input, const Mesh& mesh);

}  // namespace lobatto
