#pragma once

#include "kernels/base.h"

namespace lobatto::kernels {

/// A nearly incompressible material's bulk modulus, in two parts. The displacement keeps a moderate one, at which it
/// neither locks nor slows multigrid. The pressure unknown carries the rest.
struct SplitBulk {
  double kept;
  double compliance;  ///< 1 over the rest; 0 if the material is incompressible
};

/// `compressibility` is 1 over the whole bulk modulus. The kept part tends to that of Poisson's ratio 0.3.
LOBATTO_HD SplitBulk split_bulk(double mu, double compressibility) {
  const double most = 13.0 / 6 * mu;
  return {most / (1 + most * compressibility), compressibility * (1 + most * compressibility)};
}

}  // namespace lobatto::kernels
