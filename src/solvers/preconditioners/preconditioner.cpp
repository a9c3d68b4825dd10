#include "solvers/preconditioners/preconditioner.h"

#include "kernels/loops/smoothing.h"
#include "solvers/preconditioners/assembled_cycle.h"
#include "solvers/preconditioners/point_inverse.h"

namespace lobatto {

template <class Real>
Array<Real> inverse_of(const Array<double>& diagonal, const Dofs& dofs) {
  Array<Real> inverse(dofs.device(), dofs.size());
  if (dofs.sum(dofs.size(), kernels::Invert<Real>{{}, inverse.data(), diagonal.data()})[0] > 0) throw BadDiagonal();
  dofs.zero_fixed_entries(inverse);
  return inverse;
}

template Array<double> inverse_of(const Array<double>&, const Dofs&);
template Array<float> inverse_of(const Array<double>&, const Dofs&);

namespace {

class Jacobi final : public Preconditioner {
 public:
  explicit Jacobi(const Form& form) : inverse_(form) {}

  void prepare() override { inverse_.prepare(); }
  void apply(const Array<double>& r, double /*size*/, Array<double>& z) override { inverse_.apply(1, r, z); }

 private:
  PointInverse<double> inverse_;
};

class AssembledAmg final : public Preconditioner {
 public:
  explicit AssembledAmg(const Form& form) : cycle_(form) {}

  void prepare() override { cycle_.prepare(); }
  void apply(const Array<double>& r, double /*size*/, Array<double>& z) override { cycle_.apply(r, z); }

 private:
  AssembledCycle<double> cycle_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_jacobi(const Form& form) { return std::make_unique<Jacobi>(form); }

std::unique_ptr<Preconditioner> make_assembled_amg(const Form& form) { return std::make_unique<AssembledAmg>(form); }

}  // namespace lobatto
