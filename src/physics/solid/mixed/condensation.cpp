#include "physics/solid/mixed/condensation.h"

#include <algorithm>
#include <array>

#include "solvers/preconditioners/chebyshev.h"

namespace lobatto {
namespace {

class WithoutPressure final : public Condensation {
 public:
  explicit WithoutPressure(const MixedUnknowns& unknowns) : unknowns_(&unknowns) {}

  void clear(Array<double>& x) override { unknowns_->zero_pressures(x); }
  void extend(Array<double>& x) override { unknowns_->zero_pressures(x); }
  void condense(Array<double>& r) override { unknowns_->zero_pressures(r); }

 private:
  const MixedUnknowns* unknowns_;
};

/// Takes p = W B u. The true p makes the energy largest, so any W understates it, and only by the square of its error.
class WithPenalty final : public Condensation {
 public:
  WithPenalty(const PressureBlocks& blocks, double stiffness, int steps)
      : unknowns_(&blocks.unknowns()),
        forces_(blocks.forces()),
        volume_changes_(blocks.volume_changes()),
        inverse_(blocks.softened_compliance(stiffness), steps, std::max(30, steps * steps / 8)),
        product_(unknowns_->all()->zeros<double>()),
        volumes_(unknowns_->pressures()->zeros<double>()),
        pressures_(unknowns_->pressures()->zeros<double>()) {
    inverse_.prepare(/*lanczos_steps=*/14);
  }

  void clear(Array<double>& x) override { unknowns_->zero_pressures(x); }
  void extend(Array<double>& x) override {
    volume_changes_.apply(x, product_);
    find_pressures(product_);
    unknowns_->zero_pressures(x);
    unknowns_->add_pressures(pressures_, x);
  }

  void condense(Array<double>& r) override {
    find_pressures(r);
    product_.zero();
    unknowns_->add_pressures(pressures_, product_);
    unknowns_->zero_pressures(r);
    forces_.add(product_, r);
  }

 private:
  void find_pressures(const Array<double>& rows) {
    unknowns_->get_pressures(rows, volumes_);
    inverse_.smooth_from_zero(volumes_, pressures_);
  }

  const MixedUnknowns* unknowns_;
  Operator<double> forces_, volume_changes_;
  Chebyshev<double> inverse_;
  Array<double> product_, volumes_, pressures_;
};

}  // namespace

std::unique_ptr<Condensation> make_condensation(const PressureBlocks& blocks, int index) {
  const MixedUnknowns& unknowns = blocks.unknowns();
  if (index == 0) return std::make_unique<WithoutPressure>(unknowns);
  constexpr std::array stiffnesses{10.0, 200.0, 1e4};
  // With its stabilisation, C is as ill-conditioned as a Laplacian.
  const int steps = (unknowns.is_equal_order() ? 8 : 2) << index;
  return std::make_unique<WithPenalty>(blocks, stiffnesses.at(index - 1), steps);
}

}  // namespace lobatto
