#include "mesh/adapt/bisection/midpoints.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mesh/refine/fine_vertices.h"
#include "mesh/topology/distributed_topology.h"

namespace lobatto {

void Midpoints::Site::add(std::int32_t vertex, double weight) {
  if (weight == 0) return;
  const std::ptrdiff_t place = std::ranges::lower_bound(vertices, vertex) - vertices.begin();
  if (vertices[place] != vertex) {
    std::shift_right(vertices.begin() + place, vertices.end(), 1);
    std::shift_right(weights.begin() + place, weights.end(), 1);
    vertices[place] = vertex;
    weights[place] = 0;
  }
  weights[place] += weight;
}

double Midpoints::Site::weight_of(std::int32_t vertex) const {
  const std::ptrdiff_t place = std::ranges::find(vertices, vertex) - vertices.begin();
  return place < 4 ? weights[place] : 0;
}

Midpoints::Midpoints(const Mesh& mesh, const Interfaces& interfaces)
    : mesh_(&mesh),
      interfaces_(&interfaces),
      vertices_(mesh.global_vertices.size()),
      has_news_(vertices_.size()),
      may_be_on_interface_(vertices_.size()) {
  for (std::int32_t vertex = 0; vertex < std::ssize(vertices_); ++vertex)
    may_be_on_interface_[vertex] = interfaces.may_have(vertex);
}

std::int32_t Midpoints::cut(std::int32_t from, std::int32_t to) { return add(from, to, true); }

std::int32_t Midpoints::add(std::int32_t from, std::int32_t to, bool tells_partners) {
  if (const std::int32_t known = find(from, to); known >= 0) return known;
  const auto middle = static_cast<std::int32_t>(vertices_.size());
  const std::int32_t previous = std::exchange(vertices_[std::max(from, to)].last_middle, middle);
  vertices_.push_back({.previous_middle = previous, .lower_end = std::min(from, to)});
  has_news_[from] = has_news_[to] = 1;
  has_news_.push_back(1);
  may_be_on_interface_.push_back(false);
  if (may_be_on_interface_[from] && may_be_on_interface_[to]) note_on_interface(from, to, middle, tells_partners);
  return middle;
}

auto Midpoints::site_of(std::int32_t vertex) const -> Site {
  if (vertex >= std::ssize(mesh_->global_vertices)) return sites_.at(vertex);
  return {{vertex, no_corner, no_corner, no_corner}, {1, 0, 0, 0}};
}

void Midpoints::note_on_interface(std::int32_t from, std::int32_t to, std::int32_t middle, bool tells_partners) {
  const std::array ends{site_of(from), site_of(to)};
  Site site;
  for (const Site& end : ends)
    for (int i = 0; i < 4; ++i) site.add(end.vertices[i], end.weights[i] / 2);
  const int index = interfaces_->find(site.vertices);
  if (index < 0) return;
  may_be_on_interface_[middle] = true;
  sites_.emplace(middle, site);
  vertices_at_.emplace(site, middle);
  if (!tells_partners) return;  // the one that told this rank has told them all
  const Interfaces::Interface& interface = interfaces_->all()[index];
  for (const Match& partner : interface.partners) {
    Cut& told = untold_[partner.rank].emplace_back(Cut{.interface = partner.theirs});
    for (int end = 0; end < 2; ++end)
      for (int i = 0; i < 3; ++i) told.ends[end][i] = ends[end].weight_of(interface.vertices[i]);
  }
}

std::int32_t Midpoints::vertex_at(const Corners& vertices, const std::array<double, 3>& weights) const {
  Site site;
  for (int i = 0; i < 3; ++i) site.add(vertices[i], weights[i]);
  return site.vertices[1] == no_corner ? site.vertices[0] : vertices_at_.at(site);
}

bool Midpoints::exchange() {
  const Communicator& communicator = mesh_->communicator;
  if (communicator.all(untold_.empty())) return false;
  // Each sender's cuts come in the order that it made them, so an edge's ends are known before it is cut.
  const std::vector<Cut> cuts = deliver(communicator, std::exchange(untold_, {}));
  communicator.together([&] {
    for (const Cut& told : cuts) {
      const Corners& vertices = interfaces_->all()[told.interface].vertices;
      add(vertex_at(vertices, told.ends[0]), vertex_at(vertices, told.ends[1]), false);
    }
  });
  return true;
}

std::vector<std::int64_t> Midpoints::global_numbers() const {
  std::vector<std::int64_t> numbers = mesh_->global_vertices;
  const auto old_count = static_cast<std::int32_t>(numbers.size());
  SharingCandidates candidates;
  for (const auto& [site, vertex] : vertices_at_) {
    GlobalName name{-1, -1, -1, -1};
    for (int i = 0; i < 3 && site.vertices[i] != no_corner; ++i) name[i] = numbers[site.vertices[i]];
    name = sorted_name(name);
    name[3] = 0;  // holds the weights of the first two
    for (int i = 0; i < 3 && site.vertices[i] != no_corner; ++i)
      for (int place = 0; place < 2; ++place)
        if (numbers[site.vertices[i]] == name[place])
          name[3] |= static_cast<std::int64_t>(std::ldexp(site.weights[i], 31)) << 31 * place;
    candidates.vertices.push_back(vertex - old_count);
    candidates.names.push_back(name);
  }
  const Communicator& communicator = mesh_->communicator;
  const std::int64_t first = communicator.max(numbers.empty() ? 0 : std::ranges::max(numbers) + 1);
  const std::vector<std::int64_t> added =
      number_new_vertices(communicator, first, vertices_.size() - old_count, candidates).global_numbers;
  numbers.insert(numbers.end(), added.begin(), added.end());
  return numbers;
}

}  // namespace lobatto
