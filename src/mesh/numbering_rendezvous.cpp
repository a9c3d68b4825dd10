#include "mesh/numbering_rendezvous.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace lobatto {
namespace {

struct Claim {
  GlobalName name;
  int rank;
  std::int32_t entry;
};

/// Sends outgoing[rank] to each rank, and returns what they sent here, by ascending rank.
template <class T>
std::vector<T> deliver(const Communicator& communicator, const std::vector<std::vector<T>>& outgoing) {
  std::vector<T> sent;
  std::vector<int> sent_counts;
  std::vector<int> sent_offsets;
  for (const std::vector<T>& message : outgoing) {
    sent_offsets.push_back(static_cast<int>(sent.size()));
    sent_counts.push_back(static_cast<int>(message.size()));
    sent.insert(sent.end(), message.begin(), message.end());
  }
  std::vector<int> counts(outgoing.size());
  MPI_Alltoall(sent_counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, communicator.handle());
  std::vector<int> offsets(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), offsets.begin() + 1);
  std::vector<T> received(offsets.back());
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(sizeof(T), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  MPI_Alltoallv(sent.data(), sent_counts.data(), sent_offsets.data(), item, received.data(), counts.data(),
                offsets.data(), item, communicator.handle());
  MPI_Type_free(&item);
  return received;
}

int home_of(const GlobalName& name, int ranks) {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;  // spreads the strided numbers of a box's sides
  return static_cast<int>(((static_cast<std::uint64_t>(name[0]) * golden_ratio) >> 32) % ranks);
}

std::vector<Claim> collect_claims(const Communicator& communicator, const std::vector<GlobalName>& names) {
  std::vector<std::vector<Claim>> outgoing(communicator.size());
  std::int32_t entry = 0;
  for (const GlobalName& name : names)
    outgoing[home_of(name, communicator.size())].push_back({name, communicator.rank(), entry++});
  std::vector<Claim> claims = deliver(communicator, outgoing);
  std::sort(claims.begin(), claims.end(), [](const Claim& a, const Claim& b) { return a.name < b.name; });
  return claims;
}

}  // namespace

std::vector<Match> match_names(const Communicator& communicator, const std::vector<GlobalName>& names) {
  const std::vector<Claim> claims = collect_claims(communicator, names);
  std::vector<std::vector<Match>> outgoing(communicator.size());
  for (auto first = claims.begin(); first != claims.end();) {
    const auto last = std::find_if(first, claims.end(), [&](const Claim& claim) { return claim.name != first->name; });
    for (auto a = first; a != last; ++a)
      for (auto b = first; b != last; ++b)
        if (a != b) outgoing[a->rank].push_back({b->rank, a->entry, b->entry});
    first = last;
  }
  std::vector<Match> matches = deliver(communicator, outgoing);
  const auto order = [here = communicator.rank()](const Match& match) {
    return here <= match.rank ? std::tuple(match.rank, match.mine, match.theirs)
                              : std::tuple(match.rank, match.theirs, match.mine);
  };
  std::sort(matches.begin(), matches.end(), [&](const Match& a, const Match& b) { return order(a) < order(b); });
  return matches;
}

}  // namespace lobatto
