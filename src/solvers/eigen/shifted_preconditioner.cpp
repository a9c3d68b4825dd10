#include "solvers/eigen/shifted_preconditioner.h"

#include <utility>

namespace lobatto {
namespace {

/// Multigrid that goes over to FP64 if FP32 cannot hold the coefficients.
class WideningMultigrid final : public Preconditioner {
 public:
  WideningMultigrid(Form finest, CoarseForms coarse_forms, const SolverSettings& settings)
      : finest_(std::move(finest)),
        coarse_forms_(std::move(coarse_forms)),
        smoother_(choose_smoother(finest_, settings.smoother)),
        precision_(settings.mixed_precision ? Precision::fp32 : Precision::fp64),
        cycle_(make_multigrid(finest_, coarse_forms_, precision_, smoother_)) {}

  void prepare() override {
    try {
      cycle_->prepare();
    } catch (const BadDiagonal&) {
      if (std::exchange(precision_, Precision::fp64) == Precision::fp64) throw;
      cycle_ = make_multigrid(finest_, coarse_forms_, precision_, smoother_);
      cycle_->prepare();
      finest_.test->backend().record_fallback(
          "the coefficients span more than FP32 can hold, so multigrid is set up again in FP64");
    }
  }

  void apply(const Array<double>& r, double size, Array<double>& z) override { cycle_->apply(r, size, z); }

 private:
  Form finest_;
  CoarseForms coarse_forms_;
  SmootherChoice smoother_;
  Precision precision_;
  std::unique_ptr<Preconditioner> cycle_;
};

}  // namespace

std::function<std::unique_ptr<Preconditioner>(double shift)> shifted_preconditioner(const Form& stiffness,
                                                                                    const CoarseForms& coarse_forms,
                                                                                    const MassForms& masses,
                                                                                    const SolverSettings& settings) {
  return [=](double shift) -> std::unique_ptr<Preconditioner> {
    const auto shifted = [=](Form form) {
      if (shift > 0)
        for (SubOperator& part : masses(form.test, shift).parts) form.parts.push_back(std::move(part));
      return form;
    };
    const auto level = [=](const Form& form) { return form.test->space().degree == 1 ? shifted(form) : form; };
    switch (settings.preconditioner) {
      case PreconditionerKind::multigrid:
        return std::make_unique<WideningMultigrid>(
            level(stiffness), [=](int degree) { return level(coarse_forms(degree)); }, settings);
      case PreconditionerKind::jacobi: return make_jacobi(stiffness);
      case PreconditionerKind::amg: return make_assembled_amg(shifted(stiffness));
      case PreconditionerKind::none: break;
    }
    return nullptr;
  };
}

}  // namespace lobatto
