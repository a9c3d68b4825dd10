#include "operators/ordered_sums.h"

#include <limits>
#include <utility>

#include "kernels/loops/slots.h"
#include "operators/point_set.h"
#include "operators/slot_plan.h"

namespace lobatto {

template <class Real>
OrderedSums<Real>::OrderedSums(std::shared_ptr<Dofs> test, std::span<const BoundTerm<Real>> terms)
    : dofs_(std::move(test)), layers_(1) {
  Device& device = dofs_->device();
  for (std::size_t term = 0; term < terms.size(); ++term) {
    const SubOperator& part = terms[term].part();
    for (std::size_t field = 0, layer = 0; field < part.outputs.size(); ++field) {
      if (!part.outputs[field].is_active()) continue;
      const Restriction& restriction = *part.outputs[field].restriction;
      if (part.points || (restriction.is_oriented && !is_tensor(part.cells->shape))) {
        spread_.push_back({{term, field},
                           discontinuous_restriction(device, part.cells->size(), restriction.cell_nodes),
                           Array<Real>(device, restriction.nodes.size() * dofs_->components()),
                           DeviceIncidence(device, incidence_of(restriction)),
                           part.points ? part.points->moves() : 0});
      } else {
        if (layer == layers_.size()) layers_.emplace_back();
        layers_[layer++].outputs.push_back({term, field});
      }
    }
  }
  for (Layer& layer : layers_) make_plan(terms, layer);
}

template <class Real>
void OrderedSums<Real>::make_plan(std::span<const BoundTerm<Real>> terms, Layer& layer) {
  std::vector<SlotPlan::Output> outputs;
  outputs.reserve(layer.outputs.size());
  for (const auto& [term, field] : layer.outputs)
    outputs.push_back({terms[term].part().outputs[field].restriction, terms[term].term().merging_block(field)});
  layer.plan = slot_plan_for(outputs, dofs_->device(), dofs_->space().count);
  layer.slots = Array<Real>::zeros(dofs_->device(), Index{layer.plan->slots} * dofs_->components());
}

template <class Real>
void OrderedSums<Real>::follow_strategies(std::span<const BoundTerm<Real>> terms) {
  for (Layer& layer : layers_)
    for (std::size_t i = 0; i < layer.outputs.size(); ++i)
      if (const auto [term, field] = layer.outputs[i];
          layer.plan->outputs[i].block != terms[term].term().merging_block(field))
        make_plan(terms, layer);
}

template <class Real>
void OrderedSums<Real>::run(std::span<const BoundTerm<Real>> terms, const Real* x, Real* y, bool overwrites) {
  Device& device = dofs_->device();
  for (Layer& layer : layers_) choose_target(layer, y, overwrites);
  run_terms(terms, x);
  for (const Layer& layer : layers_) {
    const SlotPlan& plan = *layer.plan;
    device.for_each(plan.summed_nodes.size(),
                    kernels::SumSlots<Real>{layer.target, plan.summed_nodes.data(), plan.first_groups.data(),
                                            layer.slots.data(), dofs_->components()});
    if (layer.target != y) device.for_each(dofs_->size(), kernels::Combine<Real>{{}, 1, layer.target, 1, y});
  }
  add_spread_outputs(terms, y);
}

/// Two additions to anything but 0 do not commute, so an old y takes at most one at each node.
template <class Real>
void OrderedSums<Real>::choose_target(Layer& layer, Real* y, bool overwrites) {
  const bool takes_y = &layer == layers_.data() && (overwrites || layer.plan->tables.empty());
  if (!takes_y && layer.product.size() == 0) layer.product = Array<Real>(dofs_->device(), dofs_->size());
  layer.target = takes_y ? y : layer.product.data();
  const bool adds = takes_y && !overwrites;
  layer.stored_nodes = adds ? 0 : layer.plan->lone_nodes;
  const Index stored = Index{layer.stored_nodes} * dofs_->components();
  if (!adds) dofs_->device().zero(layer.target + stored, (dofs_->size() - stored) * sizeof(Real));
}

template <class Real>
void OrderedSums<Real>::point_at(Layer& layer, std::size_t output, FieldArgument& field) {
  field.data = layer.target;
  field.exclusive_count = layer.stored_nodes;
  if (layer.plan->tables.empty()) return;
  field.nodes = layer.plan->tables[output].nodes.data();
  field.sources = layer.plan->tables[output].sources.data();
  field.first_slot = layer.plan->nodes;
  field.slots = layer.slots.data();
}

template <class Real>
void OrderedSums<Real>::run_terms(std::span<const BoundTerm<Real>> terms, const Real* x) {
  if (terms.empty()) return;
  queue_terms(dofs_->device(), terms[0].term().spec().usage, static_cast<int>(terms.size()), [&](std::size_t term) {
    TermArguments arguments = terms[term].arguments(x, nullptr, 0);
    for (Layer& layer : layers_)
      for (std::size_t i = 0; i < layer.outputs.size(); ++i)
        if (layer.outputs[i].term == term) point_at(layer, i, arguments.outputs[layer.outputs[i].field]);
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
                                                                        sums.indices.data(),
                                                                        output.values.data(),
                                                                        dofs_->components(),
                                                                        sums.signs.data()});
  }
}

template class OrderedSums<double>;
template class OrderedSums<float>;

}  // namespace lobatto
