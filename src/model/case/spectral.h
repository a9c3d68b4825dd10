// The analyses whose results are lists, with an entry for each mode or frequency.
#pragma once

#include <vector>

#include "model/case/case.h"

namespace lobatto {

inline bool finds_modes(Analysis analysis) { return analysis == Analysis::modal || analysis == Analysis::buckling; }

inline bool is_spectral(Analysis analysis) { return finds_modes(analysis) || analysis == Analysis::harmonic; }

/// Whether it asks for vibration about its loaded state.
inline bool has_prestress(const Case& input) { return input.analysis == Analysis::modal && input.study.has_loads; }

/// Those of a harmonic case, in its order, in cycles per unit time. Throws an Error for a range of a single one.
std::vector<double> frequencies_of(const Case& input);

}  // namespace lobatto
