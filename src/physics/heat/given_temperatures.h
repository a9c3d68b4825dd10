#pragma once

#include "physics/heat/model.h"

namespace lobatto {

/// Sets what follows from the temperatures that a case gives: the model's datum, its typical temperature and its
/// absolute zero. Throws an Error where that would be a guess: at the scale under radiation, or at the initial
/// temperature. The model's ranges must be set; that of T is moved to the datum. Collective; so are its errors.
void settle_temperatures(const HeatCase& input, HeatModel& model);

}  // namespace lobatto
