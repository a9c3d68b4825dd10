#pragma once

namespace lobatto {

/// A point of a load path. The loads, given values and thermal strains are `factor` times those at `time`. A steady
/// analysis raises the factor from 0 to 1 at time 0; a history then keeps it at 1.
struct LoadLevel {
  double factor = 0;
  double time = 0;

  bool operator==(const LoadLevel&) const = default;
};

}  // namespace lobatto
