#include "solvers/preconditioners/added_diagonal.h"

#include <utility>

#include "kernels/loops/steps.h"

namespace lobatto {

class AddedDiagonal::Adapted final : public Preconditioner {
 public:
  Adapted(AddedDiagonal& added, std::unique_ptr<Preconditioner> inner, const Form& rest)
      : added_(&added), inner_(std::move(inner)), jacobi_(make_jacobi(rest)), dofs_(rest.test) {}

  void prepare() override {
    inner_->prepare();  // first, since it may choose some of the form's data, as for contacts
    jacobi_->prepare();
    stiffening_ = dofs_->zeros<double>();
    scratch_ = dofs_->zeros<double>();
    version_ = -1;
  }

  void apply(const Array<double>& r, double size, Array<double>& z) override {
    if (std::exchange(version_, added_->version_) != added_->version_)
      jacobi_->apply(added_->diagonal_.assemble(), 1, stiffening_);
    z.device().for_each(z.size(), kernels::Soften{{}, scratch_.data(), r.data(), stiffening_.data()});
    inner_->apply(scratch_, size, z);
    jacobi_->apply(r, size, scratch_);
    z.device().for_each(z.size(), kernels::SoftenAndFill{{}, z.data(), scratch_.data(), stiffening_.data()});
  }

 private:
  AddedDiagonal* added_;
  std::unique_ptr<Preconditioner> inner_, jacobi_;
  std::shared_ptr<Dofs> dofs_;
  Array<double> stiffening_;  ///< D / d
  Array<double> scratch_;
  std::int64_t version_ = -1;  ///< that `stiffening_` is of
};

std::unique_ptr<Preconditioner> AddedDiagonal::adapt(std::unique_ptr<Preconditioner> inner, const Form& rest) {
  return std::make_unique<Adapted>(*this, std::move(inner), rest);
}

}  // namespace lobatto
