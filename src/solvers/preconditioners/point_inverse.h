#pragma once

#include <optional>

#include "operators/diagonal.h"
#include "solvers/preconditioners/block_inverse.h"

namespace lobatto {

/// D⁻¹, where D is a form's diagonal or, for displacements, the blocks that couple each node's components.
template <class Real>
class PointInverse final : public BlockInverse<Real> {
 public:
  using Step = typename BlockInverse<Real>::Step;

  /// Starts compiling. Collective.
  explicit PointInverse(const Form& form);

  void prepare() override;
  void release_form() override { diagonal_.reset(); }
  void apply(double factor, const Array<Real>& b, Array<Real>& x) override;
  void step(const Step& how, const Array<Real>& b, const Array<Real>& product, const Array<Real>& x,
            Array<Real>& previous) override;
  Array<Real> noise() const override;

 private:
  std::shared_ptr<Dofs> dofs_;
  int block_size_;
  std::optional<Diagonal> diagonal_;
  Array<Real> inverses_;
};

}  // namespace lobatto
