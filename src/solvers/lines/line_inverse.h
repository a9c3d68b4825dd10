#pragma once

#include <memory>
#include <optional>

#include "kernels/loops/lines.h"
#include "operators/diagonal.h"
#include "solvers/lines/thin_cells.h"
#include "solvers/preconditioners/block_inverse.h"

namespace lobatto {

/// D⁻¹, where D holds the couplings along each line of nodes across thin cells. Those are the strong ones, which leave
/// Jacobi's smoother blind to errors that vary only from line to line. The result does not depend on where the ranks'
/// parts meet. Everything is collective.
template <class Real>
class LineInverse final : public BlockInverse<Real> {
 public:
  using Step = typename BlockInverse<Real>::Step;

  /// Starts compiling.
  LineInverse(const Form& form, std::shared_ptr<const lines::ThinCells> thin);

  void prepare() override;
  void release_form() override {
    assembler_.reset();
    linked_diagonal_.reset();
  }
  void apply(double factor, const Array<Real>& b, Array<Real>& x) override;
  void step(const Step& how, const Array<Real>& b, const Array<Real>& product, const Array<Real>& x,
            Array<Real>& previous) override;
  Array<Real> noise() const override;

 private:
  /// [row][step back from the diagonal], summed over the ranks.
  Array<double> assemble_bands(const kernels::LinePlaces& places, int width);
  /// Leaves D⁻¹ (b - product) in rows_.
  void solve(const Real* b, const Real* product);
  void step_from_lines(const Step& how, const Real* x, Array<Real>& previous) const;

  std::shared_ptr<Dofs> dofs_;
  std::shared_ptr<const lines::ThinCells> thin_;
  std::optional<LocalAssembler> assembler_;
  std::optional<Diagonal> linked_diagonal_;  ///< lines know nothing else of links
  Space row_space_;                          ///< only its halo plan, which is over the rows
  std::optional<Halo> halo_;
  Array<kernels::LineGroup> groups_;
  Array<int> row_of_node_;
  Array<Real> lower_, inverse_pivots_, rows_;
};

}  // namespace lobatto
