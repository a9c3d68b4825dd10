#include "solvers/amg/ghost_exchange.h"

#include "base/phase.h"
#include "kernels/loops/vector.h"

namespace lobatto::amg {
namespace {

constexpr int tag = 7001;  // apart from other messages on the same communicator

}  // namespace

template <class Real>
auto GhostExchange<Real>::messages_of(const Mail<int>& indices) -> std::vector<Message> {
  std::vector<Message> messages;
  int first = 0;
  for (const auto& [rank, list] : indices) {
    messages.push_back({rank, first, static_cast<int>(list.size())});
    first += messages.back().count;
  }
  return messages;
}

template <class Real>
GhostExchange<Real>::GhostExchange(std::span<const OwnedEntry> wanted, Device& device, const Communicator& communicator)
    : device_(&device), communicator_(communicator.handle()) {
  Mail<int> indices;
  for (const OwnedEntry& entry : wanted) indices[entry.rank].push_back(entry.index);
  receives_ = messages_of(indices);
  indices = exchange_mail(communicator, std::move(indices));
  sends_ = messages_of(indices);
  requests_.resize(receives_.size() + sends_.size());
  std::vector<int> sent_indices;
  for (const auto& entry : indices) sent_indices.insert(sent_indices.end(), entry.second.begin(), entry.second.end());
  communicator.together([&] {
    sent_indices_ = Array<int>(device, sent_indices);
    outbox_ = MessageArray<Real>(device, sent_indices_.size());
    inbox_ = MessageArray<Real>(device, std::ssize(wanted));
    if (inbox_.is_pinned()) ghosts_ = Array<Real>(device, std::ssize(wanted));
  });
}

template <class Real>
void GhostExchange<Real>::post() {
  MPI_Request* request = requests_.data();
  for (const Message& receive : receives_)
    MPI_Irecv(inbox_.data() + receive.first, receive.count, mpi_type<Real>(), receive.rank, tag, communicator_,
              request++);
  for (const Message& send : sends_) {
    Phase::count_message(send.count * sizeof(Real));
    MPI_Isend(outbox_.data() + send.first, send.count, mpi_type<Real>(), send.rank, tag, communicator_, request++);
  }
}

template <class Real>
void GhostExchange<Real>::begin(const Real* owned) {
  if (requests_.empty()) return;
  device_->for_each(sent_indices_.size(), kernels::Gather<Real>{{}, outbox_.data(), owned, sent_indices_.data()});
  device_->is_host() ? post() : device_->mark();
}

template <class Real>
const Real* GhostExchange<Real>::finish() {
  if (requests_.empty()) return nullptr;
  if (!device_->is_host()) {
    device_->wait_for_mark();  // the outbox is full, and the last exchange's inbox has been read
    post();
  }
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  if (!inbox_.is_pinned()) return inbox_.data();
  device_->for_each(ghosts_.size(), kernels::Scale<Real, Real>{{}, ghosts_.data(), 1, inbox_.data()});
  return ghosts_.data();
}

template class GhostExchange<double>;
template class GhostExchange<float>;

}  // namespace lobatto::amg
