#pragma once

#include <optional>

#include "expression/expression.h"

namespace lobatto {

/// value + slope (T - origin). The origin is the formula's own, so that no digits cancel that did not before.
struct TemperatureLine {
  double value = 0;
  double slope = 0;
  double origin = 0;
};

/// Of a constant, or of a formula that names T once and only shifts and scales it, as k0 * (1 + a * (T - T0)) does.
std::optional<TemperatureLine> line_of(const Expression& expression);

}  // namespace lobatto
