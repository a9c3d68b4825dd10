#include "solvers/multigrid.h"

#include <deque>
#include <optional>

#include "operators/transfer.h"
#include "solvers/assembled_cycle.h"
#include "solvers/chebyshev.h"
#include "solvers/schwarz/schwarz.h"

namespace lobatto {
namespace {

template <class Real>
std::unique_ptr<Smoother<Real>> make_smoother(const Form& form, SmootherChoice choice) {
  if (choice.is_schwarz()) return std::make_unique<Schwarz<Real>>(form, choice.schwarz_steps);
  if (form.test->are_displacements()) return std::make_unique<Chebyshev<Real>>(form, 4, 25);
  return std::make_unique<Chebyshev<Real>>(form, 3);
}

template <class Real>
class Multigrid final : public Preconditioner {
 public:
  Multigrid(const Form& finest, const CoarseForms& coarse_forms, SmootherChoice smoother, bool careful)
      : lanczos_steps_(careful ? 60 : 14) {
    Form form = smoother.is_schwarz() ? coarse_forms(finest.test->space().degree) : finest;
    for (const int degree : multigrid_degrees(finest.test->space().degree)) {
      if (!levels_.empty()) {
        form = coarse_forms(degree);
        const Transfer transfer = make_transfer(form.test, levels_.back().dofs);
        levels_.back().prolongation.emplace(transfer.prolongation);
        levels_.back().restriction.emplace(transfer.restriction);
      }
      levels_.emplace_back().dofs = form.test;
      if (degree > 1) levels_.back().smoother = make_smoother<Real>(form, smoother);
    }
    coarsest_.emplace(form, Usage::once);
  }

  void prepare() override {
    for (Level& level : levels_) {
      if (level.smoother) level.smoother->prepare(lanczos_steps_);
      level.b = Array<Real>(level.dofs->device(), level.dofs->size());
      level.x = Array<Real>(level.dofs->device(), level.dofs->size());
    }
    coarsest_->prepare();
  }

  void apply(const Array<double>& r, double size, Array<double>& z) override {
    Level& finest = levels_.front();
    Device& device = finest.dofs->device();
    device.for_each(r.size(), kernels::Scale<Real, double>{{}, finest.b.data(), 1 / size, r.data()});
    cycle(0);
    device.for_each(z.size(), kernels::Scale<double, Real>{{}, z.data(), size, finest.x.data()});
    finest.dofs->project_slanted(z);  // FP32 has let it stray
  }

 private:
  struct Level {
    std::shared_ptr<Dofs> dofs;
    std::unique_ptr<Smoother<Real>> smoother;
    std::optional<Operator<Real>> prolongation;  ///< from the next level
    std::optional<Operator<Real>> restriction;
    Array<Real> b;
    Array<Real> x;
  };

  void cycle(std::size_t index) {
    Level& level = levels_[index];
    if (index + 1 == levels_.size()) return coarsest_->apply(level.b, level.x);
    Level& next = levels_[index + 1];
    level.smoother->smooth_from_zero(level.b, level.x);
    level.restriction->apply(level.smoother->residual(level.b, level.x), next.b);
    cycle(index + 1);
    level.prolongation->add(next.x, level.x);
    level.smoother->smooth(level.b, level.x);
  }

  int lanczos_steps_;
  std::deque<Level> levels_;
  std::optional<AssembledCycle<Real>> coarsest_;
};

}  // namespace

std::vector<int> multigrid_degrees(int degree) {
  std::vector<int> degrees{degree};
  while (degrees.back() > 1) degrees.push_back(degrees.back() == 3 ? 1 : (degrees.back() + 1) / 2);
  return degrees;
}

std::unique_ptr<Preconditioner> make_multigrid(const Form& form, const CoarseForms& coarse_forms, Precision precision,
                                               SmootherChoice smoother, bool careful) {
  if (precision == Precision::fp32) return std::make_unique<Multigrid<float>>(form, coarse_forms, smoother, careful);
  return std::make_unique<Multigrid<double>>(form, coarse_forms, smoother, careful);
}

}  // namespace lobatto
