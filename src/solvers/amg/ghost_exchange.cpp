#include "solvers/amg/ghost_exchange.h"

#include <algorithm>
#include <numeric>

#include "kernels/loops/vector.h"

namespace lobatto::amg {
namespace {

constexpr int tag = 7001;  // apart from other messages on the same communicator

}  // namespace

template <class Real>
auto GhostExchange<Real>::messages_of(const std::vector<int>& counts) -> std::vector<Message> {
  std::vector<Message> messages;
  for (int rank = 0, first = 0; rank < std::ssize(counts); first += counts[rank++])
    if (counts[rank] > 0) messages.push_back({rank, first, counts[rank]});
  return messages;
}

template <class Real>
GhostExchange<Real>::GhostExchange(std::span<const std::int64_t> wanted, std::span<const std::int64_t> starts,
                                   Device& device, const Communicator& communicator)
    : device_(&device), communicator_(communicator.handle()) {
  std::vector<int> wanted_from(communicator.size()), wanted_by(communicator.size()), places;
  for (const std::int64_t entry : wanted) {
    const auto owner = std::upper_bound(starts.begin(), starts.end(), entry) - starts.begin() - 1;
    ++wanted_from[owner];
    places.push_back(static_cast<int>(entry - starts[owner]));
  }
  MPI_Alltoall(wanted_from.data(), 1, MPI_INT, wanted_by.data(), 1, MPI_INT, communicator_);
  receives_ = messages_of(wanted_from);
  sends_ = messages_of(wanted_by);
  requests_.resize(receives_.size() + sends_.size());
  if (requests_.empty()) return;

  std::vector<int> sent_places(std::reduce(wanted_by.begin(), wanted_by.end()));
  MPI_Request* request = requests_.data();
  for (const Message& send : sends_)
    MPI_Irecv(&sent_places[send.first], send.count, MPI_INT, send.rank, tag, communicator_, request++);
  for (const Message& receive : receives_)
    MPI_Isend(&places[receive.first], receive.count, MPI_INT, receive.rank, tag, communicator_, request++);
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
  sent_places_ = Array<int>(device, sent_places);
  ghosts_ = Array<Real>(device, std::ssize(wanted));
  outbox_.emplace(device, sent_places_.size());
  inbox_.emplace(device, ghosts_.size());
}

template <class Real>
void GhostExchange<Real>::post() {
  MPI_Request* request = requests_.data();
  for (const Message& receive : receives_)
    MPI_Irecv(inbox_->data() + receive.first, receive.count, mpi_type<Real>(), receive.rank, tag, communicator_,
              request++);
  for (const Message& send : sends_)
    MPI_Isend(outbox_->data() + send.first, send.count, mpi_type<Real>(), send.rank, tag, communicator_, request++);
}

template <class Real>
void GhostExchange<Real>::begin(const Real* owned) {
  if (requests_.empty()) return;
  device_->for_each(sent_places_.size(), kernels::Gather<Real>{{}, outbox_->data(), owned, sent_places_.data()});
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
  device_->for_each(ghosts_.size(), kernels::Scale<Real, Real>{{}, ghosts_.data(), 1, inbox_->data()});
  return ghosts_.data();
}

template class GhostExchange<double>;
template class GhostExchange<float>;

}  // namespace lobatto::amg
