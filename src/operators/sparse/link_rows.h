#pragma once

#include <map>
#include <span>
#include <vector>

#include "backends/message_array.h"
#include "kernels/loops/links.h"
#include "operators/sparse/link_terms.h"

namespace lobatto {

/// The rows of a LinkMatrix, or of its transpose, on the device. Every rank that has a node works out its whole row, in
/// the same order, after one exchange that brings it the nodes it lacks. Everything is collective.
class LinkRows {
 public:
  /// From the result of summed_at_owners.
  LinkRows(Device& device, const Space& space, int components, std::vector<LinkTerm> terms);

  /// vector += factor W vector
  template <class Real>
  void add_product(double factor, Array<Real>& vector);

  /// Turns D into the diagonal of (I + factor W) D (I + factor W)ᵀ.
  void transform_diagonal(double factor, bool has_blocks, Array<double>& diagonal);

  /// The nodes that have a row, ascending.
  const std::vector<int>& nodes() const { return nodes_; }

 private:
  /// The nodes that are exchanged with another rank, as a range of a message.
  struct Peer {
    int rank;
    int first;
    int count;
  };

  /// Returns each term's source, as in kernels::LinkRuns.
  std::vector<int> plan_exchange(const Space& space, std::span<const LinkTerm> terms);
  void store_terms(std::span<const LinkTerm> terms);
  void cut_into_runs(std::span<const LinkTerm> terms);
  /// The local node, or -1.
  int local_node(std::int64_t node) const;
  kernels::LinkRuns runs() const;

  /// `width` numbers for each node. Returns those that have been received.
  template <class Real>
  const Real* exchange(const Array<Real>& vector, int width);
  template <class Real>
  void add_runs(Array<Real>& vector, int width);

  Device* device_;
  Communicator communicator_;
  int components_;
  std::int64_t first_global_;
  int owned_count_;
  std::map<std::int64_t, int> ghosts_;  ///< only while it is made
  std::vector<int> nodes_;
  Array<int> row_nodes_, first_runs_, run_nodes_, first_terms_, sources_, block_of_, sent_nodes_;
  Array<double> weights_, blocks_, sums_;
  std::vector<Peer> senders_, receivers_;
  MessageArray<double> outgoing_, incoming_;
};

}  // namespace lobatto
