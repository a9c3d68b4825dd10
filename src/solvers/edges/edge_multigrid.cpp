#include "solvers/edges/edge_multigrid.h"

#include <utility>

#include "operators/edges/edge_fields.h"
#include "solvers/edges/auxiliary_spaces.h"
#include "solvers/multigrid.h"
#include "solvers/preconditioners/assembled_cycle.h"
#include "solvers/preconditioners/chebyshev.h"
#include "solvers/preconditioners/v_cycle.h"

namespace lobatto {
namespace {

template <class Real>
std::unique_ptr<Smoother<Real>> make_edge_chebyshev(const Form& form) {
  return std::make_unique<Chebyshev<Real>>(form, 4, 25);
}

template <class Real>
class HybridSmoother final : public Smoother<Real> {
 public:
  explicit HybridSmoother(const EdgeLevel& level)
      : gradient_(level.gradient), edges_(make_edge_chebyshev<Real>(level.form)), nodes_(*level.on_gradients, 3, 15) {}

  void prepare(int lanczos_steps) override {
    edges_->prepare(lanczos_steps);
    nodes_.prepare(lanczos_steps);
    source_ = gradient_->nodes()->template zeros<Real>();
    potential_ = gradient_->nodes()->template zeros<Real>();
  }

  void smooth_from_zero(const Array<Real>& b, Array<Real>& x) override {
    edges_->smooth_from_zero(b, x);
    smooth_gradients(b, x);
  }

  void smooth(const Array<Real>& b, Array<Real>& x) override {
    smooth_gradients(b, x);
    edges_->smooth(b, x);
  }

  const Array<Real>& residual(const Array<Real>& b, const Array<Real>& x) override { return edges_->residual(b, x); }

 private:
  void smooth_gradients(const Array<Real>& b, Array<Real>& x) {
    gradient_->apply_transpose(residual(b, x), source_);
    nodes_.smooth_from_zero(source_, potential_);
    gradient_->add(1, potential_, x);
  }

  std::shared_ptr<const DiscreteGradient> gradient_;
  std::unique_ptr<Smoother<Real>> edges_;
  Chebyshev<Real> nodes_;
  Array<Real> source_, potential_;
};

template <class Real>
class LowestEdges final : public CoarsestCycle<Real> {
 public:
  explicit LowestEdges(const EdgeLevel& level) : gradient_(level.gradient) {
    matrix_.emplace(level.form, Usage::once);
    if (level.on_gradients) on_gradients_.emplace(*level.on_gradients, Usage::once);
  }

  void prepare() override {
    Dofs& dofs = *gradient_->edges();
    DistributedMatrix matrix = finite_device_matrix(*matrix_);
    std::optional<DistributedMatrix> on_gradients;
    if (on_gradients_) on_gradients = finite_device_matrix(*on_gradients_);
    matrix_.reset();
    on_gradients_.reset();
    AuxiliarySpaces spaces = make_auxiliary_spaces(std::move(matrix), *gradient_, std::move(on_gradients));
    if (dofs.device().is_host()) cycle_ = make_hypre_ams(spaces);
    if (!cycle_) cycle_ = make_device_ams(std::move(spaces));
    source_ = Array<double>(dofs.device(), dofs.owned_size());
    solution_ = Array<double>(dofs.device(), dofs.owned_size());
  }

  void apply(const Array<Real>& b, Array<Real>& x) override {
    Dofs& dofs = *gradient_->edges();
    dofs.device().for_each(source_.size(), kernels::Scale<double, Real>{{}, source_.data(), 1, b.data()});
    cycle_->apply(source_.data(), solution_.data());
    dofs.device().for_each(source_.size(), kernels::Scale<Real, double>{{}, x.data(), 1, solution_.data()});
    dofs.spread_owned(x);
    dofs.zero_fixed(x);
  }

 private:
  std::shared_ptr<const DiscreteGradient> gradient_;
  std::optional<Assembler> matrix_, on_gradients_;
  std::unique_ptr<AuxiliarySpaceCycle> cycle_;
  Array<double> source_, solution_;
};

template <class Real>
std::unique_ptr<Preconditioner> make_edge_cycle(int highest, const std::function<EdgeLevel(int degree)>& level_of) {
  auto cycle = std::make_unique<VCycle<Real>>(make_edge_transfer, 14);
  int degree = highest;
  while (degree > 1) {
    const EdgeLevel level = level_of(degree);
    cycle->add_level(level.form.test, level.on_gradients ? std::make_unique<HybridSmoother<Real>>(level)
                                                         : make_edge_chebyshev<Real>(level.form));
    // On unstructured tetrahedra, going straight from 3 to 1 took 22 iterations for 16.
    const bool on_hexahedra = is_tensor(level.form.test->space().mesh->blocks[0].shape);
    degree = degree == 3 && !on_hexahedra ? 2 : multigrid_degrees(degree)[1];
  }
  const EdgeLevel lowest = level_of(1);
  cycle->add_coarsest(lowest.form.test, std::make_unique<LowestEdges<Real>>(lowest));
  return cycle;
}

}  // namespace

std::unique_ptr<Preconditioner> make_edge_multigrid(int degree, const std::function<EdgeLevel(int degree)>& level_of,
                                                    Precision precision) {
  return precision == Precision::fp32 && degree > 1 ? make_edge_cycle<float>(degree, level_of)
                                                    : make_edge_cycle<double>(degree, level_of);
}

}  // namespace lobatto
