#include "operators/sparse/link_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/exchange.h"
#include "base/phase.h"

namespace lobatto {
namespace {

constexpr int link_tag = 72;

/// The terms of the nodes that this rank has but does not own.
std::vector<LinkTerm> terms_of_ghosts(const Space& space, std::span<const LinkTerm> owned) {
  const HaloPlan& halo = space.halo;
  Mail<LinkTerm> mail;
  for (std::size_t i = 0; i < halo.ranks.size(); ++i)
    for (int entry = halo.offsets[i]; entry < halo.offsets[i + 1]; ++entry)
      for (const LinkTerm& term : terms_of_slave(owned, space.global_number(halo.nodes[entry])))
        mail[halo.ranks[i]].push_back(term);
  return deliver(space.mesh->communicator, std::move(mail));
}

}  // namespace

LinkRows::LinkRows(Device& device, const Space& space, int components, std::vector<LinkTerm> terms)
    : device_(&device),
      communicator_(space.mesh->communicator),
      components_(components),
      first_global_(space.first_global),
      owned_count_(space.owned_count) {
  for (int node = space.owned_count; node < space.count; ++node) ghosts_[space.global_number(node)] = node;
  std::vector<LinkTerm> of_ghosts = terms_of_ghosts(space, terms);
  std::ranges::stable_sort(of_ghosts, {}, [&](const LinkTerm& term) { return local_node(term.slave); });
  terms.insert(terms.end(), of_ghosts.begin(), of_ghosts.end());
  sources_ = Array<int>(device, plan_exchange(space, terms));
  store_terms(terms);
  cut_into_runs(terms);
  ghosts_.clear();
}

int LinkRows::local_node(std::int64_t node) const {
  if (node >= first_global_ && node < first_global_ + owned_count_) return static_cast<int>(node - first_global_);
  const auto ghost = ghosts_.find(node);
  return ghost == ghosts_.end() ? -1 : ghost->second;
}

std::vector<int> LinkRows::plan_exchange(const Space& space, std::span<const LinkTerm> terms) {
  std::map<std::int64_t, int> places;  // global numbers ascend with their owners' ranks
  for (const LinkTerm& term : terms)
    if (local_node(term.master) < 0) places[term.master] = 0;
  const NodeOwners owners(space);
  Mail<int> wanted;
  int received = 0;
  for (auto& [node, place] : places) {
    const auto [rank, index] = owners(node);
    if (!wanted.contains(rank)) senders_.push_back({rank, received, 0});
    wanted[rank].push_back(index);
    ++senders_.back().count;
    place = received++;
  }
  std::vector<int> sent;
  for (const auto& [rank, nodes] : exchange_mail(communicator_, std::move(wanted))) {
    receivers_.push_back({rank, static_cast<int>(sent.size()), static_cast<int>(nodes.size())});
    sent.insert(sent.end(), nodes.begin(), nodes.end());
  }
  sent_nodes_ = Array<int>(*device_, sent);
  outgoing_ = MessageArray<double>(*device_, sent_nodes_.size() * components_ * components_);
  incoming_ = MessageArray<double>(*device_, Index{received} * components_ * components_);

  std::vector<int> sources;
  for (const LinkTerm& term : terms)
    sources.push_back(places.contains(term.master) ? -1 - places[term.master] : local_node(term.master));
  return sources;
}

void LinkRows::store_terms(std::span<const LinkTerm> terms) {
  std::vector<int> block_of;
  std::vector<double> weights, blocks;
  for (const LinkTerm& term : terms) {
    weights.push_back(term.weight);
    block_of.push_back(term.has_block ? static_cast<int>(blocks.size() / term.block.size()) : -1);
    if (term.has_block) blocks.insert(blocks.end(), term.block.begin(), term.block.end());
  }
  weights_ = Array<double>(*device_, weights);
  block_of_ = Array<int>(*device_, block_of);
  blocks_ = Array<double>(*device_, blocks);
}

void LinkRows::cut_into_runs(std::span<const LinkTerm> terms) {
  std::vector<int> first_runs{0}, run_nodes, first_terms{0};
  for (int first = 0, end = 0; first < std::ssize(terms); first = end) {
    while (end < std::ssize(terms) && terms[end].slave == terms[first].slave) ++end;
    nodes_.push_back(local_node(terms[first].slave));
    const int length = std::max(8, static_cast<int>(std::sqrt(end - first) / 2));
    for (int start = first; start < end; start += length) {
      run_nodes.push_back(nodes_.back());
      first_terms.push_back(std::min(end, start + length));
    }
    first_runs.push_back(static_cast<int>(run_nodes.size()));
  }
  row_nodes_ = Array<int>(*device_, nodes_);
  first_runs_ = Array<int>(*device_, first_runs);
  run_nodes_ = Array<int>(*device_, run_nodes);
  first_terms_ = Array<int>(*device_, first_terms);
  sums_ = Array<double>(*device_, run_nodes_.size() * components_ * components_);
}

kernels::LinkRuns LinkRows::runs() const {
  return {components_,     first_terms_.data(), run_nodes_.data(), sources_.data(),
          weights_.data(), block_of_.data(),    blocks_.data()};
}

template <class Real>
const Real* LinkRows::exchange(const Array<Real>& vector, int width) {
  if (senders_.empty() && receivers_.empty()) return nullptr;
  auto* outgoing = reinterpret_cast<Real*>(outgoing_.data());
  auto* incoming = reinterpret_cast<Real*>(incoming_.data());
  device_->for_each(sent_nodes_.size() * width,
                    kernels::PackNodes<Real>{{}, outgoing, vector.data(), sent_nodes_.data(), width});
  device_->synchronize();
  std::vector<MPI_Request> requests(senders_.size() + receivers_.size());
  MPI_Request* request = requests.data();
  for (const auto& [rank, first, count] : senders_)
    MPI_Irecv(incoming + Index{first} * width, count * width, mpi_type<Real>(), rank, link_tag, communicator_.handle(),
              request++);
  for (const auto& [rank, first, count] : receivers_) {
    MPI_Isend(outgoing + Index{first} * width, count * width, mpi_type<Real>(), rank, link_tag, communicator_.handle(),
              request++);
    Phase::count_message(sizeof(Real) * count * width);
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  return incoming;
}

template <class Real>
void LinkRows::add_runs(Array<Real>& vector, int width) {
  device_->for_each(
      row_nodes_.size() * width,
      kernels::AddLinkRuns<Real>{{}, vector.data(), row_nodes_.data(), first_runs_.data(), sums_.data(), width});
}

template <class Real>
void LinkRows::add_product(double factor, Array<Real>& vector) {
  const Real* received = exchange(vector, components_);
  device_->for_each(run_nodes_.size() * components_,
                    kernels::SumLinkRun<Real>{{}, runs(), factor, vector.data(), received, sums_.data()});
  add_runs(vector, components_);
}

void LinkRows::transform_diagonal(double factor, bool has_blocks, Array<double>& diagonal) {
  const int width = has_blocks ? components_ * components_ : components_;
  const double* received = exchange(diagonal, width);
  device_->for_each(
      run_nodes_.size() * width,
      kernels::SumLinkedDiagonal{{}, runs(), factor, has_blocks, diagonal.data(), received, sums_.data()});
  add_runs(diagonal, width);
}

template void LinkRows::add_product(double, Array<double>&);
template void LinkRows::add_product(double, Array<float>&);

}  // namespace lobatto
