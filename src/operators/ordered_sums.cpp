#include "operators/ordered_sums.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/error.h"
#include "kernels/loops/slots.h"
#include "operators/point_set.h"

namespace lobatto {

/// Where some restrictions' entries go in a vector that has the slots first, and then the nodes.
struct SlotPlan {
  using Restrictions = std::vector<std::shared_ptr<const Restriction>>;

  SlotPlan(Restrictions given, Device& device, int nodes);

  Restrictions restrictions;
  int lone_nodes = 0;              ///< the first nodes, which have exactly one share
  std::vector<Array<int>> tables;  ///< for each restriction; none if no node has two shares
  int slots = 0;
  Array<int> summed_nodes;
  Array<int> first_slots;
};

SlotPlan::SlotPlan(Restrictions given, Device& device, int nodes) : restrictions(std::move(given)) {
  std::vector<std::vector<int>> entries;
  std::vector<int> shares(nodes);
  Index total = nodes;
  for (const auto& restriction : restrictions) {
    for (const int node : entries.emplace_back(restriction->nodes.download()))
      if (node >= 0) ++shares[node];
    total += restriction->nodes.size();
  }
  lone_nodes =
      static_cast<int>(std::find_if(shares.begin(), shares.end(), [](int n) { return n != 1; }) - shares.begin());
  if (std::all_of(shares.begin() + lone_nodes, shares.end(), [](int n) { return n <= 1; })) return;
  constexpr int alignment = 64;
  if (total > std::numeric_limits<int>::max() - alignment)
    throw resource_error("a rank's cells have more than 2^31 nodes between them", "Use more ranks.");

  std::vector<int> summed, starts{0};
  std::vector<int>& next_slot = shares;  // from here on; -1 where there are none
  for (int node = 0; node < nodes; ++node) {
    const int count = std::exchange(next_slot[node], -1);
    if (count <= 2) continue;
    summed.push_back(node);
    next_slot[node] = starts.back();
    starts.push_back(next_slot[node] + count);
  }
  slots = (starts.back() + alignment - 1) / alignment * alignment;
  summed_nodes = Array<int>(device, summed);
  first_slots = Array<int>(device, starts);
  for (std::vector<int>& table : entries) {
    for (int& entry : table)
      if (entry >= 0) entry = next_slot[entry] < 0 ? slots + entry : next_slot[entry]++;
    tables.emplace_back(device, table);
  }
}

namespace {

/// An operator, its smoother and their diagonals have the same restrictions, and a plan is slow to make.
std::shared_ptr<const SlotPlan> plan_for(const SlotPlan::Restrictions& restrictions, const Dofs& dofs) {
  static std::vector<std::pair<int, std::weak_ptr<const SlotPlan>>> made;
  std::erase_if(made, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [nodes, known] : made)
    if (auto plan = known.lock(); nodes == dofs.space().count && plan->restrictions == restrictions) return plan;
  auto plan = std::make_shared<const SlotPlan>(restrictions, dofs.device(), dofs.space().count);
  made.emplace_back(dofs.space().count, plan);
  return plan;
}

}  // namespace

template <class Real>
OrderedSums<Real>::OrderedSums(const Form& form) : dofs_(form.test) {
  Device& device = dofs_->device();
  SlotPlan::Restrictions restrictions;
  for (std::size_t term = 0; term < form.parts.size(); ++term) {
    const SubOperator& part = form.parts[term];
    for (std::size_t field = 0; field < part.outputs.size(); ++field) {
      if (!part.outputs[field].is_active()) continue;
      const Restriction& restriction = *part.outputs[field].restriction;
      if (restriction.is_oriented || part.points) {
        spread_.push_back({{term, field},
                           discontinuous_restriction(device, part.cells->size(), restriction.cell_nodes),
                           Array<Real>(device, restriction.nodes.size() * dofs_->components()),
                           DeviceIncidence(device, incidence_of(restriction))});
      } else {
        planned_.push_back({term, field});
        restrictions.push_back(part.outputs[field].restriction);
      }
    }
  }
  plan_ = plan_for(restrictions, *dofs_);
  if (!plan_->tables.empty()) work_ = Array<Real>(device, Index{plan_->slots} * dofs_->components() + dofs_->size());
}

template <class Real>
void OrderedSums<Real>::run(std::span<const BoundTerm<Real>> terms, const Real* x, Real* y, bool overwrites) {
  Device& device = dofs_->device();
  const int components = dofs_->components();
  const auto zero_shared = [&](Real* vector) {
    const Index lone = Index{plan_->lone_nodes} * components;
    device.zero(vector + lone, (dofs_->size() - lone) * sizeof(Real));
  };
  if (plan_->tables.empty()) {
    if (overwrites) zero_shared(y);
    run_terms(terms, x, y, overwrites ? plan_->lone_nodes : 0);
  } else {
    Real* sums = work_.data() + Index{plan_->slots} * components;
    zero_shared(sums);
    run_terms(terms, x, work_.data(), plan_->slots + plan_->lone_nodes);
    device.for_each(
        plan_->summed_nodes.size(),
        kernels::SumSlots<Real>{sums, plan_->summed_nodes.data(), plan_->first_slots.data(), work_.data(), components});
    if (overwrites) {
      device.copy(y, sums, dofs_->size() * sizeof(Real));
    } else {
      device.for_each(dofs_->size(), kernels::Combine<Real>{{}, 1, sums, 1, y});
    }
  }
  add_spread_outputs(terms, y);
}

template <class Real>
void OrderedSums<Real>::run_terms(std::span<const BoundTerm<Real>> terms, const Real* x, Real* target,
                                  int exclusive_count) {
  dofs_->device().concurrently(static_cast<int>(terms.size()), [&](std::size_t term) {
    TermArguments arguments = terms[term].arguments(x, target, exclusive_count);
    for (std::size_t i = 0; i < plan_->tables.size(); ++i)
      if (planned_[i].term == term) arguments.outputs[planned_[i].field].nodes = plan_->tables[i].data();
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
