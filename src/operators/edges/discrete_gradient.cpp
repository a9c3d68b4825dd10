#include "operators/edges/discrete_gradient.h"

#include <numeric>
#include <utility>

#include "kernels/loops/gradient.h"
#include "space/edge_space.h"

namespace lobatto {

DiscreteGradient::DiscreteGradient(std::shared_ptr<Dofs> nodes, std::shared_ptr<Dofs> edges)
    : nodes_(std::move(nodes)), edges_(std::move(edges)) {
  const std::vector<int> ends = segment_ends(edges_->space(), nodes_->space());
  const std::span<const int> owned = std::span(ends).first(2 * edges_->owned_size());
  std::vector<int> offsets(nodes_->size() + 1);
  for (const int node : owned) ++offsets[node + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  ends_ = Array<int>(edges_->device(), ends);
  offsets_ = Array<int>(edges_->device(), offsets);
  indices_ = Array<int>(edges_->device(), incidence_of(owned).indices);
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
