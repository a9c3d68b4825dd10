#pragma once

#include "backends/device.h"
#include "kernels/loops/sparse.h"

namespace lobatto::amg {

/// A product with a matrix of blocks: tuned on the host, and plain on a GPU. Real is double or float.
template <class Real>
void multiply_rows(Device& device, const kernels::BlockRows<const Real>& matrix, const Real* in,
                   const kernels::ProductUse<Real>& use);

}  // namespace lobatto::amg
