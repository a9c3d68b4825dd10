#pragma once

#include "backends/array.h"

namespace lobatto {

/// D⁻¹, where D holds blocks along the diagonal of a form's matrix. It maps into the vectors that the constraints
/// allow.
template <class Real>
class BlockInverse {
 public:
  BlockInverse() = default;
  BlockInverse(const BlockInverse&) = delete;
  BlockInverse& operator=(const BlockInverse&) = delete;
  virtual ~BlockInverse() = default;

  /// Throws BadDiagonal. Collective.
  virtual void prepare() = 0;

  /// Lets go of the form's FP64 data.
  virtual void release_form() = 0;

  /// x = factor D⁻¹ b
  virtual void apply(double factor, const Array<Real>& b, Array<Real>& x) = 0;

  /// previous = x + momentum (x - previous) + length D⁻¹ (b - product), where `previous` may be taken as 0 unread.
  struct Step {
    Real momentum;
    Real length;
    bool reads_previous;
  };
  virtual void step(const Step& how, const Array<Real>& b, const Array<Real>& product, const Array<Real>& x,
                    Array<Real>& previous) = 0;

  /// A right-hand side in which every node has about the same share of the D⁻¹-norm. Collective.
  virtual Array<Real> noise() const = 0;
};

}  // namespace lobatto
