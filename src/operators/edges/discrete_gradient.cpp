#include "operators/edges/discrete_gradient.h"

#include <utility>

#include "base/buckets.h"
#include "kernels/loops/gradient.h"
#include "operators/links.h"
#include "space/edge_space.h"

namespace lobatto {
namespace {

template <class Real>
Array<Real> copy_of_vector(const Array<Real>& vector) {
  Array<Real> copy(vector.device(), vector.size());
  copy.copy_from(vector);
  return copy;
}

template <class Real>
void zero_entries(const Array<int>& entries, Array<Real>& vector) {
  vector.device().for_each(entries.size(), kernels::ZeroAt<Real>{{}, vector.data(), entries.data()});
}

}  // namespace

DiscreteGradient::DiscreteGradient(std::shared_ptr<Dofs> nodes, std::shared_ptr<Dofs> edges)
    : nodes_(std::move(nodes)), edges_(std::move(edges)) {
  const std::vector<int> ends = segment_ends(edges_->space(), nodes_->space());
  const Buckets owned = sort_into_buckets(static_cast<int>(nodes_->size()), static_cast<int>(2 * edges_->owned_size()),
                                          [&](int end, const auto& put) { put(ends[end]); });
  ends_ = Array<int>(edges_->device(), ends);
  offsets_ = Array<int>(edges_->device(), owned.offsets);
  indices_ = Array<int>(edges_->device(), owned.indices);
  if (edges_->links()) hanging_edges_ = Array<int>(edges_->device(), edges_->links()->given->slaves());
}

template <class Real>
void DiscreteGradient::add(double factor, const Array<Real>& x, Array<Real>& y) const {
  const auto add_differences = [&](const Array<Real>& values) {
    y.device().for_each(
        y.size(), kernels::AddDifferences<Real>{y.data(), static_cast<Real>(factor), values.data(), ends_.data()});
  };
  if (!edges_->links()) return add_differences(x);
  Array<Real> values = copy_of_vector(x);
  unknowns_to_values(*nodes_, values);
  add_differences(values);
  zero_entries(hanging_edges_, y);
}

template <class Real>
void DiscreteGradient::apply_transpose(const Array<Real>& y, Array<Real>& x) const {
  Array<Real> loads;
  if (edges_->links()) {
    loads = copy_of_vector(y);
    zero_entries(hanging_edges_, loads);
  }
  const Real* source = edges_->links() ? loads.data() : y.data();
  x.device().for_each(x.size(), kernels::SumAtEnds<Real>{x.data(), source, offsets_.data(), indices_.data()});
  nodes_->halo().begin(x.data());
  nodes_->halo().finish(x.data());
  pass_loads_to_masters(*nodes_, x);
  nodes_->zero_fixed(x);
}

template void DiscreteGradient::add(double, const Array<double>&, Array<double>&) const;
template void DiscreteGradient::add(double, const Array<float>&, Array<float>&) const;
template void DiscreteGradient::apply_transpose(const Array<double>&, Array<double>&) const;
template void DiscreteGradient::apply_transpose(const Array<float>&, Array<float>&) const;

}  // namespace lobatto
