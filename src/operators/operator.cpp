#include "operators/operator.h"

#include <algorithm>

#include "operators/linked_operator.h"
#include "operators/ordered_sums.h"

namespace lobatto {
namespace {

/// Whether each of a block's cells is in exactly one of the sets.
bool are_partition(const std::vector<const CellSet*>& sets, int cells) {
  Index members = 0;
  for (const CellSet* set : sets) members += set->size();
  if (members != cells || sets.size() == 1) return members == cells;
  std::vector<char> is_member(cells);
  for (const CellSet* set : sets)
    for (const int cell : set->cells) is_member[cell] = 1;
  return std::ranges::find(is_member, 0) == is_member.end();
}

/// Whether every cell of the mesh has its inner nodes written by exactly one output, those at points apart.
bool covers_cells_once(const Form& form) {
  const Space& space = form.test->space();
  std::vector<std::vector<const CellSet*>> writers(space.mesh->blocks.size());
  for (const SubOperator& part : form.parts)
    for (const Binding& output : part.outputs) {
      if (!output.is_active() || !part.is_on_cells()) continue;
      if (!output.restriction->reaches_inner_nodes) return false;
      writers[part.cells->block].push_back(part.cells.get());
    }
  for (std::size_t block = 0; block < writers.size(); ++block)
    if (!are_partition(writers[block], space.mesh->blocks[block].count)) return false;
  return true;
}

template <class Real>
void zero_passive_vectors(const SubOperator& part) {
  for (const Binding& output : part.outputs)
    if (output.restriction && output.data) output.data->get<Real>()->zero();
}

}  // namespace

template <class Real>
Operator<Real>::Operator(const Form& form, Usage usage) : test_(form.test) {
  if (is_linked(form)) {
    linked_ = std::make_shared<LinkedOperator<Real>>(form, usage);
    return;
  }
  for (const SubOperator& part : form.parts) terms_.emplace_back(test_->backend(), part, usage);
  if (test_->backend().needs_ordered_sums()) {
    ordered_ = std::make_shared<OrderedSums<Real>>(test_, terms_);
  } else if (covers_cells_once(form)) {
    stored_nodes_ = test_->space().interior_count;
  }
}

template <class Real>
void Operator<Real>::prepare() {
  if (linked_) return linked_->prepare();
  if (terms_.empty()) test_->backend().prepare();  // for the device's loops, which a term would have waited for
  for (BoundTerm<Real>& term : terms_) term.prepare();
  if (ordered_) ordered_->follow_strategies(terms_);
}

template <class Real>
void Operator<Real>::apply(const Array<Real>& x, Array<Real>& y) {
  apply_to_all_rows(x, y);
  test_->zero_fixed(y);
}

template <class Real>
void Operator<Real>::apply_to_all_rows(const Array<Real>& x, Array<Real>& y) {
  prepare();
  if (linked_) return linked_->apply(x, y);
  for (const BoundTerm<Real>& term : terms_) zero_passive_vectors<Real>(term.part());
  if (ordered_) return accumulate_in_order(x.data(), y.data(), true);
  const Index stored = Index{stored_nodes_} * test_->components();
  test_->device().zero(y.data() + stored, (y.size() - stored) * sizeof(Real));
  accumulate(x.data(), y.data(), stored_nodes_);
}

template <class Real>
void Operator<Real>::add(const Array<Real>& x, Array<Real>& y) {
  prepare();
  if (linked_) {
    linked_->add(x, y);
    return test_->zero_fixed(y);
  }
  test_->zero_ghosts(y);  // so that the sum over the copies counts the old value once
  ordered_ ? accumulate_in_order(x.data(), y.data(), false) : accumulate(x.data(), y.data(), 0);
  test_->zero_fixed(y);
}

template <class Real>
std::vector<std::string> Operator<Real>::strategies() {
  if (linked_) return linked_->strategies();
  std::vector<std::string> names;
  for (BoundTerm<Real>& term : terms_) names.push_back(term.term().strategy());
  return names;
}

template <class Real>
void Operator<Real>::accumulate(const Real* x, Real* y, int exclusive_count) {
  Halo& halo = test_->halo();
  const int lanes = test_->backend().lanes(precision_of<Real>);
  const auto run_parts = [&](bool on_partition_boundary, bool at_points) {
    std::vector<const BoundTerm<Real>*> terms;
    for (const BoundTerm<Real>& term : terms_)
      if (at_points == (term.part().points != nullptr)) terms.push_back(&term);
    if (terms.empty()) return;
    queue_terms(test_->device(), terms[0]->term().spec().usage, static_cast<int>(terms.size()), [&](int i) {
      const CellSet& cells = *terms[i]->part().cells;
      const int step = at_points ? 1 : lanes;
      const int split =
          halo.is_empty() ? 0 : std::min(cells.size(), (cells.partition_boundary_count + step - 1) / step * step);
      TermArguments arguments = terms[i]->arguments(x, y, at_points ? 0 : exclusive_count);
      (on_partition_boundary ? arguments.end_cell : arguments.first_cell) = split;
      terms[i]->term().apply(arguments);
    });
  };
  const auto run = [&](bool on_partition_boundary) {
    run_parts(on_partition_boundary, false);
    run_parts(on_partition_boundary, true);  // these add to the nodes inside cells, which must have been stored by then
  };
  if (!halo.is_empty()) run(true);
  halo.begin(y);
  run(false);
  halo.finish(y);
}

template <class Real>
void Operator<Real>::accumulate_in_order(const Real* x, Real* y, bool overwrites) {
  ordered_->run(terms_, x, y, overwrites);
  test_->halo().begin(y);
  test_->halo().finish(y);
}

template class Operator<double>;
template class Operator<float>;

}  // namespace lobatto
