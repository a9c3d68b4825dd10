#pragma once

#include <optional>

#include "operators/diagonal.h"

namespace lobatto {

/// D⁻¹, where D is a form's diagonal or, for displacements, the blocks that couple each node's components. It maps into
/// the vectors that the constraints allow.
template <class Real>
class PointInverse {
 public:
  /// Starts compiling. Collective.
  explicit PointInverse(const Form& form);

  /// Throws BadDiagonal. Collective.
  void prepare();

  /// Lets go of the form's FP64 data.
  void release_form() { diagonal_.reset(); }

  /// x = factor D⁻¹ b
  void apply(double factor, const Array<Real>& b, Array<Real>& x) const;

  /// previous = x + momentum (x - previous) + length D⁻¹ (b - product), where `previous` may be taken as 0 unread.
  struct Step {
    Real momentum;
    Real length;
    bool reads_previous;
  };
  void step(const Step& how, const Array<Real>& b, const Array<Real>& product, const Array<Real>& x,
            Array<Real>& previous) const;

  /// A right-hand side in which every node has about the same share of the D⁻¹-norm. Collective.
  Array<Real> noise() const;

 private:
  std::shared_ptr<Dofs> dofs_;
  int block_size_;
  std::optional<Diagonal> diagonal_;
  Array<Real> inverses_;
};

}  // namespace lobatto
