#include "operators/ordered_sums.h"

#include <limits>
#include <utility>

#include "kernels/loops/slots.h"
#include "operators/point_set.h"
#include "operators/slot_plan.h"

namespace lobatto {

template <class Real>
OrderedSums<Real>::OrderedSums(std::shared_ptr<Dofs> test, std::span<const BoundTerm<Real>> terms)
    : dofs_(std::move(test)) {
  Device& device = dofs_->device();
  for (std::size_t term = 0; term < terms.size(); ++term) {
    const SubOperator& part = terms[term].part();
    for (std::size_t field = 0; field < part.outputs.size(); ++field) {
      if (!part.outputs[field].is_active()) continue;
      const Restriction& restriction = *part.outputs[field].restriction;
      if (part.points || (restriction.is_oriented && !is_tensor(part.cells->shape))) {
        spread_.push_back({{term, field},
                           discontinuous_restriction(device, part.cells->size(), restriction.cell_nodes),
                           Array<Real>(device, restriction.nodes.size() * dofs_->components()),
                           DeviceIncidence(device, incidence_of(restriction)),
                           part.points ? part.points->moves() : 0});
      } else {
        planned_.push_back({term, field});
      }
    }
  }
  make_plan(terms);
}

template <class Real>
void OrderedSums<Real>::make_plan(std::span<const BoundTerm<Real>> terms) {
  std::vector<SlotPlan::Output> outputs;
  outputs.reserve(planned_.size());
  for (const auto& [term, field] : planned_)
    outputs.push_back({terms[term].part().outputs[field].restriction, terms[term].term().merging_block(field)});
  plan_ = slot_plan_for(outputs, dofs_->device(), dofs_->space().count);
  slots_ = Array<Real>::zeros(dofs_->device(), Index{plan_->slots} * dofs_->components());
}

template <class Real>
void OrderedSums<Real>::follow_strategies(std::span<const BoundTerm<Real>> terms) {
  for (std::size_t i = 0; i < planned_.size(); ++i)
    if (plan_->outputs[i].block != terms[planned_[i].term].term().merging_block(planned_[i].field))
      return make_plan(terms);
}

template <class Real>
void OrderedSums<Real>::run(std::span<const BoundTerm<Real>> terms, const Real* x, Real* y, bool overwrites) {
  if (overwrites) {
    write_planned_outputs(terms, x, y);
  } else if (plan_->tables.empty()) {
    run_terms(terms, x, y, 0);
  } else {
    // Two additions to anything but 0 do not commute.
    if (product_.size() == 0) product_ = Array<Real>(dofs_->device(), dofs_->size());
    write_planned_outputs(terms, x, product_.data());
    dofs_->device().for_each(dofs_->size(), kernels::Combine<Real>{{}, 1, product_.data(), 1, y});
  }
  add_spread_outputs(terms, y);
}

template <class Real>
void OrderedSums<Real>::write_planned_outputs(std::span<const BoundTerm<Real>> terms, const Real* x, Real* y) {
  Device& device = dofs_->device();
  const Index lone = Index{plan_->lone_nodes} * dofs_->components();
  device.zero(y + lone, (dofs_->size() - lone) * sizeof(Real));
  run_terms(terms, x, y, plan_->lone_nodes);
  device.for_each(plan_->summed_nodes.size(),
                  kernels::SumSlots<Real>{y, plan_->summed_nodes.data(), plan_->first_groups.data(), slots_.data(),
                                          dofs_->components()});
}

template <class Real>
void OrderedSums<Real>::run_terms(std::span<const BoundTerm<Real>> terms, const Real* x, Real* target,
                                  int exclusive_count) {
  dofs_->device().concurrently(static_cast<int>(terms.size()), [&](std::size_t term) {
    TermArguments arguments = terms[term].arguments(x, target, exclusive_count);
    for (std::size_t i = 0; i < plan_->tables.size(); ++i)
      if (const SlotPlan::Table& table = plan_->tables[i]; planned_[i].term == term)
        arguments.outputs[planned_[i].field] = {target,       table.nodes.data(), exclusive_count,
                                                plan_->nodes, slots_.data(),      table.sources.data()};
    for (SpreadOutput& output : spread_)
      if (output.term == term)
        arguments.outputs[output.field] = {output.values.data(), output.slots->nodes.data(),
                                           std::numeric_limits<int>::max()};
    terms[term].term().apply(arguments);
  });
}

template <class Real>
void OrderedSums<Real>::add_spread_outputs(std::span<const BoundTerm<Real>> terms, Real* y) {
  Device& device = dofs_->device();
  for (SpreadOutput& output : spread_) {
    const SubOperator& part = terms[output.term].part();
    if (part.points && std::exchange(output.moves, part.points->moves()) != part.points->moves())
      output.sums = DeviceIncidence(device, incidence_of(*part.outputs[output.field].restriction));
    const DeviceIncidence& sums = output.sums;
    device.for_each(sums.nodes.size(), kernels::OrderedSum<Real, false>{{},
                                                                        y,
                                                                        sums.nodes.data(),
                                                                        sums.offsets.data(),
                                                                        sums.places.data(),
                                                                        output.values.data(),
                                                                        dofs_->components(),
                                                                        sums.signs.data()});
  }
}

template class OrderedSums<double>;
template class OrderedSums<float>;

}  // namespace lobatto
