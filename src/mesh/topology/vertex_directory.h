#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/exchange.h"
#include "mesh/mesh.h"

namespace lobatto {

/// Which ranks have each vertex of a mesh, as a table that is itself spread over the ranks. Everything but is_shared()
/// is collective.
class VertexDirectory {
 public:
  explicit VertexDirectory(const Mesh& mesh);

  /// Whether another rank has this local vertex too.
  bool is_shared(std::int32_t vertex) const { return shared_[vertex]; }

  /// For each global number, whether it is a vertex's.
  std::vector<char> contains(const std::vector<std::int64_t>& vertices) const;

  /// Sends each item to every rank that has the vertex with the global number vertex_of(item), and returns what came.
  template <class T, class VertexOf>
  std::vector<T> send_to_ranks_with(const std::vector<T>& items, const VertexOf& vertex_of) const {
    Mail<T> to_homes, to_sharers;
    for (const T& item : items) to_homes[home_of(vertex_of(item))].push_back(item);
    for (const T& item : deliver(communicator_, std::move(to_homes)))
      for (const Listing& listing : listings_of(vertex_of(item))) to_sharers[listing.rank].push_back(item);
    return deliver(communicator_, std::move(to_sharers));
  }

 private:
  struct Listing {
    std::int64_t vertex = 0;
    int rank = 0;
    std::int32_t local = 0;
  };

  int home_of(std::int64_t vertex) const { return home_rank(vertex / 16, communicator_); }
  std::span<const Listing> listings_of(std::int64_t vertex) const;

  Communicator communicator_;
  std::vector<Listing> listings_;  ///< of the vertices whose home is here, ascending
  std::vector<bool> shared_;
};

}  // namespace lobatto
