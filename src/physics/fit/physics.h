#pragma once

#include "model/physics.h"

namespace lobatto {

/// The field that minimises the mean of (u - value)^2 over a file's points, plus the smoothing weight times the volume
/// mean of |grad u|^2.
Physics fit_physics();

}  // namespace lobatto
