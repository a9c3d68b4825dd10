#pragma once

#include <memory>

#include "basis/basis.h"

namespace lobatto::schwarz {

/// What BoxInverse (kernels/laws/box_inverse.h) needs on a grown cell. The model along each direction is a unit cell
/// between two more, held at 0 beyond the overlap, with the stiffness matrix K and the mass matrix M. The basis carries
/// the square root of a partition of unity.
struct BoxBasis {
  Rule rule;
  std::shared_ptr<const Basis> basis;
};

/// The solutions of K v = λ M v, with which the law solves the model (Lynch, Rice and Thomas's fast diagonalisation).
BoxBasis box_modes(int dimension, int degree);

/// The same for the diagonals of K and M, with which the law divides by the model's diagonal.
BoxBasis box_diagonal(int dimension, int degree);

}  // namespace lobatto::schwarz
