// Preloaded, it makes any MPI take the HIP stand-in's device memory in the calls that lobatto gives it to. As a real
// GPU-aware MPI does, it copies on a stream of its own, and so waits for none of the program's work.
#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

namespace {

template <class... Arguments>
bool hip_accepts(const char* function, Arguments... arguments) {
  static void* library = dlopen("libamdhip64.so", RTLD_LAZY);
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(library, function))(arguments...) == 0;
}

/// False if the memory is not where the function's name says.
bool copy_with(const char* function, void* to, const void* from, std::size_t bytes) {
  static void* stream = nullptr;
  if (!stream) hip_accepts("hipStreamCreateWithFlags", &stream, 1U);
  return hip_accepts(function, to, from, bytes, stream) && hip_accepts("hipStreamSynchronize", stream);
}

struct Staged {
  std::vector<char> bytes;  ///< empty for host memory
  void* destination = nullptr;
};

Staged staged_copy(const void* memory, int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  Staged staged{std::vector<char>(static_cast<std::size_t>(size) * count)};
  if (!copy_with("hipMemcpyDtoHAsync", staged.bytes.data(), memory, staged.bytes.size())) staged.bytes.clear();
  return staged;
}

/// Stops the rank that $MPI_STANDIN_HANG names for good, inside the call.
void hang_if_chosen() {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char* chosen = std::getenv("MPI_STANDIN_HANG");
  while (chosen && chosen == std::to_string(rank)) pause();
}

std::multimap<MPI_Request, Staged> in_flight;  // finished requests may share a handle
long device_messages = 0;

}  // namespace

extern "C" {

int MPIX_Query_rocm_support() { return 1; }

int MPI_Isend(const void* from, int count, MPI_Datatype type, int rank, int tag, MPI_Comm ranks, MPI_Request* request) {
  Staged staged = staged_copy(from, count, type);
  if (staged.bytes.empty()) return PMPI_Isend(from, count, type, rank, tag, ranks, request);
  hang_if_chosen();
  ++device_messages;
  const int status = PMPI_Isend(staged.bytes.data(), count, type, rank, tag, ranks, request);
  in_flight.emplace(*request, std::move(staged));
  return status;
}

int MPI_Irecv(void* to, int count, MPI_Datatype type, int rank, int tag, MPI_Comm ranks, MPI_Request* request) {
  Staged staged = staged_copy(to, count, type);
  if (staged.bytes.empty()) return PMPI_Irecv(to, count, type, rank, tag, ranks, request);
  staged.destination = to;
  const int status = PMPI_Irecv(staged.bytes.data(), count, type, rank, tag, ranks, request);
  in_flight.emplace(*request, std::move(staged));
  return status;
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  const std::vector<MPI_Request> handles(requests, requests + count);
  const int status = PMPI_Waitall(count, requests, statuses);
  for (MPI_Request handle : handles) {
    const auto done = in_flight.extract(handle);
    if (done && done.mapped().destination)
      copy_with("hipMemcpyHtoDAsync", done.mapped().destination, done.mapped().bytes.data(),
                done.mapped().bytes.size());
  }
  return status;
}

int MPI_Sendrecv(const void* from, int sent, MPI_Datatype sent_type, int next, int sent_tag, void* to, int count,
                 MPI_Datatype type, int previous, int tag, MPI_Comm ranks, MPI_Status* status) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(to, count, type, previous, tag, ranks, &requests[0]);
  MPI_Isend(from, sent, sent_type, next, sent_tag, ranks, &requests[1]);
  const int result = MPI_Waitall(2, requests, statuses);
  if (status != MPI_STATUS_IGNORE) *status = statuses[0];
  return result;
}

int MPI_Finalize() {
  std::fprintf(stderr, "messages from device memory: %ld\n", device_messages);
  return PMPI_Finalize();
}
}
