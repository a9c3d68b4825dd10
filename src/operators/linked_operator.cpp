#include "operators/linked_operator.h"

#include "operators/node_coupling.h"

namespace lobatto {

template <class Real>
LinkedOperator<Real>::LinkedOperator(const Form& form, Usage usage)
    : trial_(form.trial), test_(form.test), linking_(form.linking), coupling_(form.coupling) {
  for (const auto& [jump, parts] : split_by_jump(form)) groups_.push_back({jump, Operator<Real>(parts, usage)});
}

template <class Real>
void LinkedOperator<Real>::prepare() {
  for (Group& group : groups_) group.terms.prepare();
}

template <class Real>
Array<Real>& LinkedOperator<Real>::sized_as(const Array<Real>& other, Array<Real>& vector) const {
  if (vector.size() == 0) vector = Array<Real>(test_->device(), other.size());
  return vector;
}

template <class Real>
const Array<Real>& LinkedOperator<Real>::at_nodes(const Array<Real>& x) {
  if (!trial_ || !trial_->links()) return x;
  sized_as(x, values_).copy_from(x);
  if (linking_ == Linking::restriction) {
    trial_->links()->given->add_transposed_product(-1, values_);
  } else {
    unknowns_to_values(*trial_, values_);
  }
  return values_;
}

template <class Real>
void LinkedOperator<Real>::add_jump_terms(Group& group, const Array<Real>& values, Array<Real>& y) {
  if (trial_) {
    sized_as(values, jumps_).copy_from(values);
    group.jump->add_product(-1, jumps_);
  }
  group.terms.apply_to_all_rows(jumps_, sized_as(y, jump_loads_));
  group.jump->add_transposed_product(-1, jump_loads_);
  test_->device().for_each(y.size(), kernels::Combine<Real>{{}, 1, jump_loads_.data(), 1, y.data()});
}

template <class Real>
void LinkedOperator<Real>::apply(const Array<Real>& x, Array<Real>& y) {
  const Array<Real>& values = at_nodes(x);
  groups_.front().terms.apply_to_all_rows(values, y);
  for (Group& group : std::span(groups_).subspan(1)) add_jump_terms(group, values, y);
  linking_ == Linking::prolongation ? values_to_unknowns(*test_, y) : pass_loads_to_masters(*test_, y);
  if (coupling_) add_coupling(values, y);
}

template <class Real>
void LinkedOperator<Real>::add_coupling(const Array<Real>& values, Array<Real>& y) {
  if (!test_->links()) return coupling_->add(values, y, y);
  sized_as(y, jump_loads_).zero();
  coupling_->add(values, y, jump_loads_);
  pass_loads_to_masters(*test_, jump_loads_);
  test_->device().for_each(y.size(), kernels::Combine<Real>{{}, 1, jump_loads_.data(), 1, y.data()});
}

template <class Real>
void LinkedOperator<Real>::add(const Array<Real>& x, Array<Real>& y) {
  apply(x, sized_as(y, product_));
  test_->device().for_each(y.size(), kernels::Combine<Real>{{}, 1, product_.data(), 1, y.data()});
}

template <class Real>
std::vector<std::string> LinkedOperator<Real>::strategies() {
  std::vector<std::string> names;
  for (Group& group : groups_)
    for (const std::string& name : group.terms.strategies()) names.push_back(name);
  return names;
}

template class LinkedOperator<double>;
template class LinkedOperator<float>;

}  // namespace lobatto
