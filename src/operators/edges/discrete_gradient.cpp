#include "operators/edges/discrete_gradient.h"

#include <utility>

#include "base/buckets.h"
#include "kernels/loops/gradient.h"
#include "space/edge_space.h"

namespace lobatto {

DiscreteGradient::DiscreteGradient(std::shared_ptr<Dofs> nodes, std::shared_ptr<Dofs> edges)
    : nodes_(std::move(nodes)), edges_(std::move(edges)) {
  const std::vector<int> ends = segment_ends(edges_->space(), nodes_->space());
  const Buckets owned = sort_into_buckets(static_cast<int>(nodes_->size()), static_cast<int>(2 * edges_->owned_size()),
                                          [&](int end, const auto& put) { put(ends[end]); });
  ends_ = Array<int>(edges_->device(), ends);
  offsets_ = Array<int>(edges_->device(), owned.offsets);
  indices_ = Array<int>(edges_->device(), owned.indices);
}

template <class Real>
void DiscreteGradient::add(double factor, const Array<Real>& x, Array<Real>& y) const {
  y.device().for_each(y.size(),
                      kernels::AddDifferences<Real>{y.data(), static_cast<Real>(factor), x.data(), ends_.data()});
}

template <class Real>
void DiscreteGradient::apply_transpose(const Array<Real>& y, Array<Real>& x) const {
  x.device().for_each(x.size(), kernels::SumAtEnds<Real>{x.data(), y.data(), offsets_.data(), indices_.data()});
  nodes_->halo().begin(x.data());
  nodes_->halo().finish(x.data());
  nodes_->zero_fixed(x);
}

template void DiscreteGradient::add(double, const Array<double>&, Array<double>&) const;
template void DiscreteGradient::add(double, const Array<float>&, Array<float>&) const;
template void DiscreteGradient::apply_transpose(const Array<double>&, Array<double>&) const;
template void DiscreteGradient::apply_transpose(const Array<float>&, Array<float>&) const;

}  // namespace lobatto
