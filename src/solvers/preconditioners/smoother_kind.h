#pragma once

namespace lobatto {

/// The values of a case's `solver.smoother`.
enum class SmootherKind { automatic, jacobi, schwarz, lines };

}  // namespace lobatto
