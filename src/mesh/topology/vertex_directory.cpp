#include "mesh/topology/vertex_directory.h"

#include <algorithm>

namespace lobatto {

VertexDirectory::VertexDirectory(const Mesh& mesh)
    : communicator_(mesh.communicator), shared_(mesh.global_vertices.size()) {
  Mail<Listing> own;
  std::int32_t local = 0;
  for (const std::int64_t vertex : mesh.global_vertices)
    own[home_of(vertex)].push_back({vertex, communicator_.rank(), local++});
  listings_ = deliver(communicator_, std::move(own));
  std::stable_sort(listings_.begin(), listings_.end(),
                   [](const Listing& a, const Listing& b) { return a.vertex < b.vertex; });
  Mail<std::int32_t> shared;
  for (std::size_t i = 1; i < listings_.size(); ++i)
    if (listings_[i - 1].vertex == listings_[i].vertex)
      for (const Listing& listing : {listings_[i - 1], listings_[i]}) shared[listing.rank].push_back(listing.local);
  for (const std::int32_t vertex : deliver(communicator_, std::move(shared))) shared_[vertex] = true;
}

auto VertexDirectory::listings_of(std::int64_t vertex) const -> std::span<const Listing> {
  const auto first = std::partition_point(listings_.begin(), listings_.end(),
                                          [&](const Listing& listing) { return listing.vertex < vertex; });
  return {first, std::find_if(first, listings_.end(), [&](const Listing& listing) { return listing.vertex > vertex; })};
}

std::vector<char> VertexDirectory::contains(const std::vector<std::int64_t>& vertices) const {
  return ask_ranks(
      communicator_, vertices, [&](std::int64_t vertex) { return home_of(vertex); },
      [&](std::int64_t vertex) { return static_cast<char>(!listings_of(vertex).empty()); });
}

}  // namespace lobatto
