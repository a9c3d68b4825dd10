#include "solvers/krylov/gmres_steps.h"

#include <cmath>
#include <utility>

#include "solvers/krylov/gmres.h"

namespace lobatto {
namespace {

/// Applies one preconditioner in the first step, and another in the others.
struct FirstAndLater final : Preconditioner {
  FirstAndLater(std::unique_ptr<Preconditioner> its_first, std::unique_ptr<Preconditioner> its_later)
      : first(std::move(its_first)), later(std::move(its_later)) {}

  void prepare() override {
    first->prepare();
    later->prepare();
  }
  void apply(const Array<double>& r, double size, Array<double>& z) override {
    (std::exchange(is_first, false) ? first : later)->apply(r, size, z);
  }

  std::unique_ptr<Preconditioner> first, later;
  bool is_first = true;
};

class GmresSteps final : public Preconditioner {
 public:
  GmresSteps(const Form& form, std::unique_ptr<Preconditioner> cycle, std::unique_ptr<Preconditioner> jacobi)
      : matrix_(form), inner_(std::move(cycle), std::move(jacobi)), gmres_(matrix_, &inner_, most_gmres_steps) {}

  void prepare() override {
    inner_.prepare();
    matrix_.prepare();
    residual_ = matrix_.test().zeros<double>();
  }

  void apply(const Array<double>& r, double /*size*/, Array<double>& z) override {
    constexpr double enough = 0.25;
    z.zero();
    const double norm = std::sqrt(matrix_.test().dot(r, r));
    if (!(norm > 0)) return;
    residual_.copy_from(r);
    inner_.is_first = true;
    gmres_.restart(norm);
    for (int step = 0; step < most_gmres_steps && gmres_.residual_norm() > enough * norm; ++step)
      if (!gmres_.iterate(z, residual_)) break;
    gmres_.finish(z);
  }

 private:
  Operator<double> matrix_;
  FirstAndLater inner_;
  Gmres gmres_;
  Array<double> residual_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_gmres_steps(const Form& form, std::unique_ptr<Preconditioner> cycle,
                                                 std::unique_ptr<Preconditioner> jacobi) {
  return std::make_unique<GmresSteps>(form, std::move(cycle), std::move(jacobi));
}

}  // namespace lobatto
