#pragma once

#include <map>
#include <span>
#include <vector>

#include "base/exchange.h"
#include "operators/sparse/link_terms.h"
#include "physics/solid/restraints.h"

namespace lobatto {

/// The nodes of a space, as one connection after another changes their restraints and links them.
class ConnectedNodes {
 public:
  ConnectedNodes(const Space& on, std::span<const Restraint> supports);

  std::span<const Restraint> restraints_of(int node) const;
  /// By ascending node.
  std::vector<Restraint> all_restraints() const;
  bool is_owned(int node) const { return node < space.owned_count; }
  bool is_connected(int node) const { return is_connected_[node]; }
  const Communicator& communicator() const { return space.mesh->communicator; }

  /// Leaves a node only the restraints that are `kept`, and lets it move along the `free` directions, which are square
  /// to those and to each other. Along the rest it is to follow its masters. Returns the term that projects onto the
  /// rest, from the node to itself.
  LinkTerm follow(int node, std::vector<Restraint> kept, std::span<const Point> free = {});
  /// For a node that follows no other.
  void replace(int node, std::vector<Restraint> restraints);

  const Space& space;                  // NOLINT(cppcoreguidelines-avoid-const-or-ref-data-members)
  const std::vector<Point> positions;  // NOLINT(cppcoreguidelines-avoid-const-or-ref-data-members)
  std::vector<LinkTerm> terms;

 private:
  std::map<int, std::vector<Restraint>> restraints_;
  std::vector<bool> is_connected_;
};

/// The term whose block is the outer product of two vectors.
LinkTerm outer_term(std::int64_t slave, std::int64_t master, const Point& left, const Point& right);

/// The part of a vector that is square to some orthonormal ones.
Point square_to(Point vector, std::span<const Point> others);

/// This rank's nodes that lie on any rank's faces and do not hang, ascending. Collective.
std::vector<int> nodes_on(std::span<const Batch> faces, const Space& space);

/// [node]: its global number in another space of the same degree, or -1 if none of this rank's cells has it.
std::vector<std::int64_t> numbers_in(const Space& other, const Space& space);

/// It differs between the places that a symmetry makes alike, and so decides between them whatever the partition.
inline double tie_breaker(const Point& at) { return 0.7548777 * at[0] + 0.5698403 * at[1] + 0.3247180 * at[2]; }

/// The `choice` of the rank with the highest score, on every rank. Collective.
template <class Choice>
Choice choice_of_best_rank(const Communicator& communicator, double score, Choice choice) {
  const bool is_best = score == communicator.max(score);
  communicator.broadcast(choice, communicator.min(is_best ? communicator.rank() : communicator.size()));
  return choice;
}

/// Adds up all ranks' `shares` by their keys, with Sum::add, and returns the sums of the `wanted` keys. Collective.
template <class Sum>
std::vector<Sum> sums_by_key(const Communicator& communicator, const std::vector<Sum>& shares,
                             const std::vector<std::int64_t>& wanted) {
  Mail<Sum> mail;
  for (const Sum& share : shares) mail[home_rank(share.key, communicator)].push_back(share);
  std::map<std::int64_t, Sum> sums;
  for (const Sum& share : deliver(communicator, std::move(mail)))
    if (const auto [sum, is_new] = sums.try_emplace(share.key, share); !is_new) sum->second.add(share);
  return ask_ranks(
      communicator, wanted, [&](std::int64_t key) { return home_rank(key, communicator); },
      [&](std::int64_t key) { return sums[key]; });
}

}  // namespace lobatto
