#include "base/communicator.h"

#include <algorithm>

#include "base/error.h"

namespace lobatto {

Communicator::Communicator(MPI_Comm handle) : handle_(handle) {
  MPI_Comm_rank(handle, &rank_);
  MPI_Comm_size(handle, &size_);
}

std::int64_t Communicator::offset(std::int64_t count) const {
  std::int64_t before = 0;
  MPI_Exscan(&count, &before, 1, MPI_INT64_T, MPI_SUM, handle_);
  return is_root() ? 0 : before;
}

void Communicator::broadcast_bytes(void* data, std::size_t bytes, int root) const {
  constexpr std::size_t piece = std::size_t{1} << 30;  // MPI counts are ints
  for (std::size_t done = 0; done < bytes; done += piece)
    MPI_Bcast(static_cast<char*>(data) + done, static_cast<int>(std::min(piece, bytes - done)), MPI_BYTE, root,
              handle_);
}

void Communicator::together(const std::function<void()>& work) const {
  ExitStatus status = ExitStatus::done;
  Place place;
  std::string cause, remedy;
  try {
    work();
  } catch (const std::exception&) {
    const Error error = current_error();
    status = error.status();
    place = error.place();
    cause = error.cause();
    remedy = error.remedy();
  }
  const int first_failed = min(status == ExitStatus::done ? size_ : rank_);
  if (first_failed == size_) return;
  broadcast(status, first_failed);
  broadcast(place.line, first_failed);
  for (std::string* text : {&place.file, &cause, &remedy}) broadcast(*text, first_failed);
  throw Error(status, place, cause, remedy);
}

}  // namespace lobatto
