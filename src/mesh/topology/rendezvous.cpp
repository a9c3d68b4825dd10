#include "mesh/topology/rendezvous.h"

#include <algorithm>
#include <tuple>

#include "base/exchange.h"

namespace lobatto {
namespace {

struct Claim {
  GlobalName name;
  int rank;
  std::int32_t entry;
};

std::vector<Claim> collect_claims(const Communicator& communicator, const std::vector<GlobalName>& names) {
  Mail<Claim> outgoing;
  std::int32_t entry = 0;
  for (const GlobalName& name : names)
    outgoing[home_rank(name[0], communicator)].push_back({name, communicator.rank(), entry++});
  std::vector<Claim> claims = deliver(communicator, std::move(outgoing));
  std::sort(claims.begin(), claims.end(), [](const Claim& a, const Claim& b) { return a.name < b.name; });
  return claims;
}

}  // namespace

std::vector<Match> match_names(const Communicator& communicator, const std::vector<GlobalName>& names) {
  const std::vector<Claim> claims = collect_claims(communicator, names);
  Mail<Match> outgoing;
  for (auto first = claims.begin(); first != claims.end();) {
    const auto last = std::find_if(first, claims.end(), [&](const Claim& claim) { return claim.name != first->name; });
    for (auto a = first; a != last; ++a)
      for (auto b = first; b != last; ++b)
        if (a != b) outgoing[a->rank].push_back({b->rank, a->entry, b->entry});
    first = last;
  }
  std::vector<Match> matches = deliver(communicator, std::move(outgoing));
  const auto order = [here = communicator.rank()](const Match& match) {
    return here <= match.rank ? std::tuple(match.rank, match.mine, match.theirs)
                              : std::tuple(match.rank, match.theirs, match.mine);
  };
  std::sort(matches.begin(), matches.end(), [&](const Match& a, const Match& b) { return order(a) < order(b); });
  return matches;
}

}  // namespace lobatto
