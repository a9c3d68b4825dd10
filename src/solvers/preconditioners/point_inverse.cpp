#include "solvers/preconditioners/point_inverse.h"

#include "kernels/loops/point_blocks.h"
#include "kernels/loops/smoothing.h"
#include "operators/displacements.h"
#include "solvers/preconditioners/preconditioner.h"

namespace lobatto {
namespace {

template <class Real>
Array<Real> inverse_blocks(const Array<double>& blocks, const Dofs& dofs) {
  const int n = dofs.components();
  const Index nodes = dofs.space().count;
  Array<Real> inverses(dofs.device(), nodes * kernels::symmetric_size(n));
  kernels::InvertBlocks<Real> invert{{}, inverses.data(), blocks.data(), n, nullptr, nullptr};
  if (dofs.sum(nodes, invert)[0] > 0) throw BadDiagonal();

  const SlantedNodes held = held_nodes(dofs);
  const Array<int> indices(dofs.device(), held.nodes);
  const Array<double> projectors(dofs.device(), held.projectors);
  invert.nodes = indices.data();
  invert.projectors = projectors.data();
  if (dofs.sum(indices.size(), invert)[0] > 0) throw BadDiagonal();
  return inverses;
}

}  // namespace

template <class Real>
PointInverse<Real>::PointInverse(const Form& form)
    : dofs_(form.test),
      block_size_(dofs_->are_displacements() ? dofs_->components() : 1),
      diagonal_(std::in_place, form, block_size_ > 1 ? Diagonal::Kind::point_blocks : Diagonal::Kind::entries) {}

template <class Real>
void PointInverse<Real>::prepare() {
  const Array<double> diagonal = diagonal_->assemble();
  inverses_ = block_size_ > 1 ? inverse_blocks<Real>(diagonal, *dofs_) : inverse_of<Real>(diagonal, *dofs_);
}

template <class Real>
void PointInverse<Real>::apply(double factor, const Array<Real>& b, Array<Real>& x) {
  const auto run = [&](auto body) {
    body = {{}, x.data(), static_cast<Real>(factor), inverses_.data(), b.data()};
    dofs_->device().for_each(dofs_->size() / block_size_, body);
  };
  if (block_size_ == 1) return run(kernels::Precondition<Real>{});
  block_size_ == 2 ? run(kernels::BlockPrecondition<Real, 2>{}) : run(kernels::BlockPrecondition<Real, 3>{});
}

template <class Real>
void PointInverse<Real>::step(const Step& how, const Array<Real>& b, const Array<Real>& product, const Array<Real>& x,
                              Array<Real>& previous) {
  const auto run = [&](auto body, auto... rest) {
    body = {{},           previous.data(), x.data(), product.data(), b.data(), inverses_.data(),
            how.momentum, how.length,      rest...};
    dofs_->device().for_each(dofs_->size() / block_size_, body);
  };
  if (block_size_ == 3) return run(kernels::BlockChebyshevStep<Real, 3>{}, how.reads_previous);
  if (block_size_ == 2) return run(kernels::BlockChebyshevStep<Real, 2>{}, how.reads_previous);
  how.reads_previous ? run(kernels::ChebyshevStep<Real, true>{}) : run(kernels::ChebyshevStep<Real, false>{});
}

template <class Real>
Array<Real> PointInverse<Real>::noise() const {
  Array<Real> vector = dofs_->noise<Real>();
  dofs_->device().for_each(dofs_->size() / block_size_,
                           kernels::WeighByBlocks<Real>{{}, vector.data(), inverses_.data(), block_size_});
  return vector;
}

template class PointInverse<double>;
template class PointInverse<float>;

}  // namespace lobatto
