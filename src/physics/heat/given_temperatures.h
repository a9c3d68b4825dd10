#pragma once

#include "physics/heat/model.h"

namespace lobatto {

/// Sets the model's datum, typical temperature and absolute zero from the temperatures that the case gives. Throws an
/// Error if that would need a guess: at the temperature scale under radiation, or at the initial temperature. The
/// model's ranges must be set already; the range of T is then centred on the datum. Collective, and throws on every
/// rank.
void set_reference_temperatures(const HeatCase& input, HeatModel& model);

}  // namespace lobatto
