#include "estimate/facets/wall_effects.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/exchange.h"
#include "base/large_vector.h"
#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// Some of the descendants of a cell of the mesh file.
struct Descendants {
  std::int64_t source_id = 0;
  int material = 0;
  double energy = 0, volume = 0, least_volume = 0;

  void add(const Descendants& more) {
    energy += more.energy;
    volume += more.volume;
    least_volume = std::min(least_volume, more.least_volume);
  }
};

/// Joins neighbours in the list that have one source.
void append(std::vector<Descendants>& list, const Descendants& cells) {
  if (list.empty() || list.back().source_id != cells.source_id) return list.push_back(cells);
  list.back().add(cells);
}

/// For the cells whose facets this rank has, and a few others; ascending. Collective.
std::vector<Descendants> descendants_at_walls(const Mesh& mesh, std::span<const std::vector<int>> materials,
                                              const CellErrors& energies) {
  Mail<Descendants> mail;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const std::vector<std::int64_t>& ids = mesh.blocks[block].source_ids;
    for (const int cell :
         indices_where(mesh.blocks[block].count, [&](int i) { return mesh.facets->may_have(ids[i]); })) {
      const CellError& own = energies[{block, cell}];
      append(mail[home_rank(ids[cell], mesh.communicator)],
             {ids[cell], materials.empty() ? 0 : materials[block][cell], std::abs(own.energy), own.volume, own.volume});
    }
  }
  std::vector<Descendants> arrived = deliver(mesh.communicator, std::move(mail)), joined;
  std::ranges::stable_sort(arrived, {}, &Descendants::source_id);
  for (const Descendants& cells : arrived) append(joined, cells);
  return joined;
}

}  // namespace

WallEffects::WallEffects(const Mesh& mesh, std::span<const std::vector<int>> materials, const Solution& solution,
                         const CellErrors& energies)
    : mesh_(&mesh),
      degree_(solution.space->degree),
      is_solid_(solution.components > 1 && !solution.edges),
      energy_(std::abs(energies.energy)) {
  const std::vector<Descendants> cells = descendants_at_walls(mesh, materials, energies);
  std::map<int, int> by_region;  // the materials
  for (const WallFacet& facet : mesh_->facets->facets) {
    const auto own = std::ranges::lower_bound(cells, facet.source_id, {}, &Descendants::source_id);
    if (own == cells.end() || own->source_id != facet.source_id || !(own->least_volume > 0)) continue;
    facets_.push_back(
        {&facet, own->energy, own->volume, std::pow(own->volume / own->least_volume, 1.0 / mesh_->dimension)});
    if (facet.other_region >= 0) by_region[facet.region] = own->material;
  }
  // A face between two groups of one material is no wall.
  std::vector<std::int64_t> pairs;
  pairs.reserve(by_region.size());
  for (const auto& [region, material] : by_region) pairs.push_back(std::int64_t{region} << 32 | material);
  for (const std::int64_t pair : distinct_numbers(mesh_->communicator, pairs))
    by_region[static_cast<int>(pair >> 32)] = static_cast<int>(pair & 0x7fffffff);
  std::erase_if(facets_, [&](const LoadedFacet& loaded) {
    const auto beyond = by_region.find(loaded.facet->other_region);
    return beyond != by_region.end() && beyond->second == by_region.at(loaded.facet->region);
  });
}

/// A force along a thin wall acts off a facet's middle plane by 2/3 of the sag, which bends it. This is the stress of
/// that bending over the stress of the force.
double WallEffects::bending_of(const WallFacet& facet) const {
  return is_solid_ && facet.thickness > 0 ? 4 * facet.sag / facet.thickness : 0;
}

double WallEffects::on_energy() const {
  double change = 0;
  for (const LoadedFacet& loaded : facets_) {
    const WallFacet& facet = *loaded.facet;
    const double gap = facet.gap * (mesh_->is_axisymmetric ? 2 * std::numbers::pi * std::abs(facet.centre[0]) : 1);
    const double bent = std::pow(bending_of(facet), 2) / 15;  // the mean square over the facet and through the wall
    change += loaded.energy * (gap / loaded.volume + bent / (1 + bent));
  }
  return energy_ > 0 ? mesh_->communicator.sum(change) / energy_ : 0;
}

double WallEffects::on_gradient(const Point& at) const {
  double largest = 0;
  for (const LoadedFacet& loaded : facets_) {
    const WallFacet& facet = *loaded.facet;
    const Point offset = difference(at, facet.centre);
    const double distance = std::max(std::abs(dot(offset, facet.inward)), length_of(offset) - facet.radius);
    const double lengths = distance / (2 * facet.radius);
    // Near a kink the gradient is a power of the distance, and the cells resolve it to about twice their size over
    // degree^2. A shell's gradient only turns with its cells.
    const double exponent = (is_solid_ ? 2 : 1) * facet.kink / std::numbers::pi;
    const double resolved = std::max(2.0, loaded.resolution * degree_ * degree_ / 2);
    const double at_kink = facet.inward == Point{} ? facet.kink / 3 : -std::expm1(-exponent * std::log(resolved));
    const double bending = distance <= facet.thickness ? bending_of(facet) : 0;
    const double of_sag = facet.sag * facet.kink / facet.radius / std::pow(1 + facet.kink * lengths, 3);
    largest = std::max(largest, at_kink * std::exp(-4 * lengths) + bending / (1 + bending) + of_sag);
  }
  return mesh_->communicator.max(largest);
}

}  // namespace lobatto
