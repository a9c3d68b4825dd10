#include "mesh/topology/periodic.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/election.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

using Aliases = std::array<std::int64_t, 4>;

constexpr std::int64_t alias_modulus = (std::int64_t{1} << 61) - 1;

/// Consecutive numbers would have equal means. This is the mixing step of SplitMix64.
Aliases scrambled(Aliases aliases) {
  for (std::int64_t& alias : aliases) {
    if (alias == 0) continue;
    auto bits = static_cast<std::uint64_t>(alias);
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    alias = PeriodicEntity::first_alias + static_cast<std::int64_t>((bits ^ bits >> 31) % alias_modulus);
  }
  return aliases;
}

/// An entity and a partner of it, with their corners in matching order.
struct Tie {
  GlobalName key;  ///< `from`, sorted
  GlobalName from;
  GlobalName to;

  auto operator<=>(const Tie&) const = default;
};

/// `aliases` go with `known`; the result goes with `wanted`, the same corners in another order.
Aliases reordered(const Aliases& aliases, const GlobalName& known, const GlobalName& wanted) {
  Aliases result{};
  for (int i = 0; i < 4 && wanted[i] >= 0; ++i)
    result[i] = aliases[std::find(known.begin(), known.end(), wanted[i]) - known.begin()];
  return result;
}

/// Ties a face, and each of its edges and vertices, to its image, both ways.
void tie_face(Shape shape, const GlobalName& face, const GlobalName& image, std::vector<Tie>& ties) {
  for (int dimension = 0; dimension <= dimension_of(shape); ++dimension) {
    for (const SubEntity& entity : reference_cell(shape).entities[dimension]) {
      GlobalName from{-1, -1, -1, -1}, to = from;
      for (std::size_t i = 0; i < entity.vertices.size(); ++i) {
        from[i] = face[entity.vertices[i]];
        to[i] = image[entity.vertices[i]];
      }
      ties.push_back({sorted_name(from), from, to});
      ties.push_back({sorted_name(to), to, from});
    }
  }
}

void tie_side(const Mesh& mesh, const DistributedTopology& topology, std::span<const Entity> outer_faces,
              const VertexPairing& pairing, std::vector<Tie>& ties) {
  const int dimension = mesh.dimension - 1;
  std::map<std::int64_t, std::int64_t> partners{{-1, -1}};
  for (const auto& pair : topology.directory().send_to_ranks_with(pairing.vertices, [](const auto& p) { return p[0]; }))
    partners[pair[0]] = pair[1];
  std::vector<Entity> faces;
  std::vector<GlobalName> images;
  for (const Entity& face : outer_faces) {
    GlobalName image = global_corners(mesh, dimension, face);
    if (!std::all_of(image.begin(), image.end(), [&](std::int64_t corner) { return partners.contains(corner); }))
      continue;
    for (std::int64_t& corner : image) corner = partners[corner];
    faces.push_back(face);
    images.push_back(image);
  }
  std::vector<int> incidents(faces.size());
  for (const IncidentCell& incident : topology.find(dimension, images)) ++incidents[incident.question];
  FirstError first;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    tie_face(sub_entity(mesh, dimension, faces[i]).shape, global_corners(mesh, dimension, faces[i]), images[i], ties);
    if (incidents[i] == 1) continue;
    const std::int64_t element = mesh.blocks[faces[i].block].source_ids[faces[i].cell];
    first.note(element, [&] {
      return input_error(pairing.place,
                         fmt::format("a periodic face of element {} has no outer face opposite it", element),
                         "The two sides must be meshed alike, face for face. Mesh the geometry again.");
    });
  }
  first.raise(mesh.communicator);
}

/// An entity by its sorted corners, with their aliases.
struct Aliased {
  GlobalName key;
  Aliases aliases;

  std::int64_t set() const { return aliases[0] / 4; }
};

/// Gives the same aliases to all entities that ties connect, such as the eight corners of a periodic cube. Each entity
/// starts with aliases of its own, on the rank that its key hashes to. In each round the lowest aliases spread across
/// one more tie, until nothing changes.
class AliasMaker {
 public:
  AliasMaker(const Mesh& mesh, const std::vector<Tie>& ties) : mesh_(&mesh) {
    Mail<Tie> mail;
    for (const Tie& tie : ties) mail[home_of(tie.key)].push_back(tie);
    ties_ = deliver(mesh.communicator, std::move(mail));
    std::sort(ties_.begin(), ties_.end());
    ties_.erase(std::unique(ties_.begin(), ties_.end()), ties_.end());
    for (std::size_t tie = 0; tie < ties_.size(); ++tie)
      if (tie == 0 || ties_[tie].key != ties_[tie - 1].key) first_ties_.push_back(tie);
    std::int64_t next = PeriodicEntity::first_alias + 4 * mesh.communicator.offset(std::ssize(first_ties_));
    for (const std::size_t first : first_ties_) {
      const Tie& tie = ties_[first];
      entities_.push_back({tie.key, reordered({next, next + 1, next + 2, next + 3}, tie.from, tie.key)});
      next += 4;
    }
    first_ties_.push_back(ties_.size());
    changed_.assign(entities_.size(), true);
    while (mesh.communicator.any(spread())) continue;
    if (mesh.communicator.any(is_reversed_))
      throw input_error(mesh.source, "$Periodic pairs an edge or face with its own reverse",
                        "Mesh again so that the centre of the rotation lies on vertices.");
  }

  const std::vector<Aliased>& entities() const { return entities_; }

 private:
  int home_of(const GlobalName& key) const { return home_rank(key[0], mesh_->communicator); }

  /// One round. Returns whether any of this rank's entities changed its aliases.
  bool spread() {
    Mail<Aliased> offers;
    for (std::size_t i = 0; i < entities_.size(); ++i) {
      for (std::size_t t = first_ties_[i]; changed_[i] && t < first_ties_[i + 1]; ++t) {
        const Tie& tie = ties_[t];
        const GlobalName key = sorted_name(tie.to);
        offers[home_of(key)].push_back(
            {key, reordered(reordered(entities_[i].aliases, tie.key, tie.from), tie.to, key)});
      }
    }
    changed_.assign(entities_.size(), false);
    for (const Aliased& offer : deliver(mesh_->communicator, std::move(offers))) {
      const auto entity = std::partition_point(entities_.begin(), entities_.end(),
                                               [&](const Aliased& other) { return other.key < offer.key; });
      is_reversed_ |= offer.set() == entity->set() && offer.aliases != entity->aliases;
      if (offer.set() >= entity->set()) continue;
      *entity = offer;
      changed_[entity - entities_.begin()] = true;
    }
    return std::find(changed_.begin(), changed_.end(), true) != changed_.end();
  }

  const Mesh* mesh_;
  std::vector<Tie> ties_;                ///< ascending
  std::vector<Aliased> entities_;        ///< one for each of their keys
  std::vector<std::size_t> first_ties_;  ///< [entity]
  std::vector<bool> changed_;            ///< [entity]: whether its aliases changed in the last round
  bool is_reversed_ = false;
};

}  // namespace

std::vector<PeriodicEntity> periodic_entities(const Mesh& mesh, const DistributedTopology& topology,
                                              std::span<const Entity> outer_faces,
                                              std::span<const VertexPairing> pairings) {
  std::vector<Tie> ties;
  for (const VertexPairing& pairing : pairings) tie_side(mesh, topology, outer_faces, pairing, ties);
  const AliasMaker maker(mesh, ties);
  std::vector<PeriodicEntity> entities;
  for (const Aliased& named :
       topology.directory().send_to_ranks_with(maker.entities(), [](const Aliased& a) { return a.key[0]; })) {
    const int dimension = named.key[1] < 0 ? 0 : named.key[2] < 0 ? 1 : 2;
    for (const Entity& entity : topology.find_here(dimension, named.key))
      entities.push_back(
          {dimension, entity, reordered(scrambled(named.aliases), named.key, global_corners(mesh, dimension, entity))});
  }
  return entities;
}

std::int64_t alias_between(const Aliases& aliases, const std::array<double, 4>& weights) {
  std::int64_t sum = 0;
  for (int i = 0; i < 4; ++i) {
    std::int64_t share = aliases[i] - PeriodicEntity::first_alias;
    double weight = weights[i];
    while (weight > 0) {
      if (weight >= 1) sum = (sum + share) % alias_modulus;
      weight = 2 * (weight - std::floor(weight));
      share = (share + share % 2 * alias_modulus) / 2;
    }
  }
  return PeriodicEntity::first_alias + sum;
}

}  // namespace lobatto
