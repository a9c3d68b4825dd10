#pragma once

#include <memory>

#include "physics/solid/mixed/pressure_blocks.h"
#include "solvers/eigen/definiteness.h"

namespace lobatto {

/// The ways to eliminate the pressure for a test of stability, which all leave a stiffness that is at most the true
/// one. So a body that is stable in any of them is stable. The first leaves the pressure out, and each later one is
/// stiffer in bulk and takes more iterations. The last is as stiff as the material, up to 20,000 times its shear
/// modulus.
constexpr int condensation_count = 4;

/// The blocks' unknowns must outlive the result. Collective.
std::unique_ptr<Condensation> make_condensation(const PressureBlocks& blocks, int index);

}  // namespace lobatto
