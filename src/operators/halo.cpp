#include "operators/halo.h"

#include <algorithm>

#include "base/phase.h"
#include "kernels/loops/vector.h"

namespace lobatto {
namespace {

constexpr int halo_tag = 71;

std::vector<int> entries_of(const HaloPlan& plan, int components) {
  std::vector<int> entries;
  for (const int node : plan.nodes)
    for (int c = 0; c < components; ++c) entries.push_back(node * components + c);
  return entries;
}

/// Each shared node's indices among the incoming ones, with -1 where this rank's turn comes.
Incidence terms_in_rank_order(const HaloPlan& plan, int rank) {
  const Incidence incoming = incidence_of(plan.nodes);
  const int from_lower_ranks = plan.entries_below(rank);
  Incidence terms{incoming.nodes, {0}, {}};
  for (std::size_t i = 0; i < incoming.nodes.size(); ++i) {
    const auto first = incoming.indices.begin() + incoming.offsets[i];
    const auto last = incoming.indices.begin() + incoming.offsets[i + 1];
    const auto own_turn = std::lower_bound(first, last, from_lower_ranks);
    terms.indices.insert(terms.indices.end(), first, own_turn);
    terms.indices.push_back(-1);
    terms.indices.insert(terms.indices.end(), own_turn, last);
    terms.offsets.push_back(static_cast<int>(terms.indices.size()));
  }
  return terms;
}

}  // namespace

Halo::Halo(Device& device, const Space& space, int components)
    : device_(&device),
      plan_(&space.halo),
      communicator_(space.mesh->communicator),
      components_(components),
      sent_entries_(device, entries_of(space.halo, components)),
      sums_(device, terms_in_rank_order(space.halo, communicator_.rank())),
      outgoing_(device, sent_entries_.size()),
      incoming_(device, sent_entries_.size()),
      requests_(2 * space.halo.ranks.size()) {}

template <class Real>
void Halo::begin(const Real* vector) {
  const Phase phase("HaloBegin");
  if (is_empty()) return;
  device_->for_each(sent_entries_.size(),
                    kernels::Gather<Real>{{}, reinterpret_cast<Real*>(outgoing_.data()), vector, sent_entries_.data()});
  // The host sends before it turns to the other cells; a GPU is given that work first, and runs it while we send.
  if (device_->is_host()) return post<Real>();
  device_->mark();
}

template <class Real>
void Halo::post() {
  for (std::size_t i = 0; i < plan_->ranks.size(); ++i) {
    const int first = plan_->offsets[i] * components_;
    const int count = plan_->offsets[i + 1] * components_ - first;
    MPI_Irecv(reinterpret_cast<Real*>(incoming_.data()) + first, count, mpi_type<Real>(), plan_->ranks[i], halo_tag,
              communicator_.handle(), &requests_[2 * i]);
    MPI_Isend(reinterpret_cast<Real*>(outgoing_.data()) + first, count, mpi_type<Real>(), plan_->ranks[i], halo_tag,
              communicator_.handle(), &requests_[2 * i + 1]);
    Phase::count_message(count * sizeof(Real));
  }
}

template <class Real>
void Halo::finish(Real* vector) {
  const Phase phase("HaloEnd");
  if (is_empty()) return;
  if (!device_->is_host()) {
    device_->wait_for_mark();
    post<Real>();
  }
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  device_->for_each(sums_.nodes.size(), kernels::OrderedSum<Real, true>{{},
                                                                        vector,
                                                                        sums_.nodes.data(),
                                                                        sums_.offsets.data(),
                                                                        sums_.indices.data(),
                                                                        reinterpret_cast<const Real*>(incoming_.data()),
                                                                        components_});
}

template void Halo::begin(const double*);
template void Halo::begin(const float*);
template void Halo::finish(double*);
template void Halo::finish(float*);

}  // namespace lobatto
