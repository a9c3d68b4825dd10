#pragma once

#include "problem/job.h"

namespace lobatto {

// Both are collective; so are their errors.

/// -div k grad T + c T = lambda rho c_p T, with convection to an ambient of 0.
void run_heat_modes(Job& job);

/// Free vibration: K u = omega^2 M u.
void run_solid_modes(Job& job);

}  // namespace lobatto
