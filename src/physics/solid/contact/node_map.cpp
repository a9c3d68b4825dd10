#include "physics/solid/contact/node_map.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "kernels/loops/node_map.h"
#include "operators/assembly.h"

namespace lobatto {
namespace {

/// Entries that have cancelled to rounding are left out.
std::vector<MapEntry> merged_at_rows(const Communicator& communicator, const std::vector<MapEntry>& entries) {
  Mail<MapEntry> mail;
  for (const MapEntry& entry : entries) mail[entry.row.rank].push_back(entry);
  std::vector<MapEntry> given = deliver(communicator, std::move(mail));
  std::stable_sort(given.begin(), given.end(), [](const MapEntry& a, const MapEntry& b) {
    if (a.row.index != b.row.index) return a.row.index < b.row.index;
    return a.column.rank != b.column.rank ? a.column.rank < b.column.rank : a.column.index < b.column.index;
  });
  std::vector<MapEntry> merged;
  std::map<int, double> largest;
  for (const MapEntry& entry : given) {
    if (merged.empty() || merged.back().row != entry.row || merged.back().column != entry.column)
      merged.push_back({entry.row, entry.column, 0});
    merged.back().weight += entry.weight;
    double& most = largest[entry.row.index];
    most = std::max(most, std::abs(entry.weight));
  }
  std::erase_if(merged,
                [&](const MapEntry& entry) { return std::abs(entry.weight) <= 1e-15 * largest[entry.row.index]; });
  return merged;
}

}  // namespace

NodeMap::NodeMap(const Dofs& dofs, int rows, const std::vector<MapEntry>& entries)
    : NodeMap(Layout{&dofs.device(), dofs.communicator(), dofs.components()}, rows, entries) {}

NodeMap::NodeMap(const Layout& layout, int rows, const std::vector<MapEntry>& entries)
    : layout_(layout), rows_(rows), entries_(merged_at_rows(layout.communicator, entries)) {
  for (const MapEntry& entry : entries_)
    if (entry.column.rank != layout.communicator.rank()) ghosts_.push_back(entry.column);
  std::sort(ghosts_.begin(), ghosts_.end());
  ghosts_.erase(std::unique(ghosts_.begin(), ghosts_.end()), ghosts_.end());
  copy_to_device();
}

int NodeMap::ghost_of(const OwnedEntry& column) const {
  return static_cast<int>(std::lower_bound(ghosts_.begin(), ghosts_.end(), column) - ghosts_.begin());
}

void NodeMap::copy_to_device() {
  std::vector<int> filled, offsets, sources;
  std::vector<double> weights;
  for (const auto& [row, column, weight] : entries_) {
    if (filled.empty() || filled.back() != row.index) {
      filled.push_back(row.index);
      offsets.push_back(static_cast<int>(sources.size()));
    }
    sources.push_back(column.rank == row.rank ? column.index : -1 - ghost_of(column));
    weights.push_back(weight);
  }
  offsets.push_back(static_cast<int>(sources.size()));
  filled_rows_ = Array<int>(*layout_.device, filled);
  offsets_ = Array<int>(*layout_.device, offsets);
  sources_ = Array<int>(*layout_.device, sources);
  weights_ = Array<double>(*layout_.device, weights);
}

NodeMap NodeMap::transposed(int rows) const {
  std::vector<MapEntry> entries = entries_;
  for (MapEntry& entry : entries) std::swap(entry.row, entry.column);
  return {layout_, rows, entries};
}

NodeMap NodeMap::squared() const {
  std::vector<MapEntry> entries = entries_;
  for (MapEntry& entry : entries) entry.weight *= entry.weight;
  return {layout_, rows_, entries};
}

template <class Real>
amg::GhostExchange<Real>& NodeMap::exchange() {
  auto& made = std::get<std::optional<amg::GhostExchange<Real>>&>(std::tie(of_doubles_, of_floats_));
  if (made) return *made;
  std::vector<OwnedEntry> wanted;
  for (const auto& [rank, index] : ghosts_)
    for (int c = 0; c < layout_.width; ++c) wanted.push_back({rank, index * layout_.width + c});
  return made.emplace(wanted, *layout_.device, layout_.communicator);
}

template <class Real>
void NodeMap::add(const Array<Real>& source, Array<Real>& result, const double* blocks) {
  amg::GhostExchange<Real>& ghosts = exchange<Real>();
  ghosts.begin(source.data());
  const Real* received = ghosts.finish();
  layout_.device->for_each(filled_rows_.size(),
                           kernels::MapNodes<Real>{result.data(), filled_rows_.data(), offsets_.data(), sources_.data(),
                                                   weights_.data(), source.data(), received, blocks, layout_.width});
}

template void NodeMap::add(const Array<double>&, Array<double>&, const double*);
template void NodeMap::add(const Array<float>&, Array<float>&, const double*);

std::vector<Point> NodeMap::operator()(const Array<double>& source) {
  auto result = Array<double>::zeros(*layout_.device, Index{rows_} * layout_.width);
  add(source, result);
  return as_points(result.download(), layout_.width);
}

std::vector<Point> NodeMap::operator()(std::span<const Point> source) {
  return (*this)(Array<double>(*layout_.device, flattened(source, layout_.width)));
}

DistributedMatrix NodeMap::matrix(int columns) const {
  const int n = layout_.width;
  LooseBlocks blocks;
  for (const auto& [row, column, weight] : entries_) {
    blocks.places.push_back({row.index, column});
    for (int k = 0; k < n * n; ++k) blocks.values.push_back(k / n == k % n ? weight : 0);
  }
  const HostRows empty{std::vector<Index>(Index{rows_} + 1), {}, {}};
  return sum_of({{*layout_.device, {rows_, columns, n, n}, empty}, {}, layout_.communicator}, blocks);
}

std::vector<double> flattened(std::span<const Point> vectors, int width) {
  std::vector<double> numbers(vectors.size() * width);
  for (std::size_t i = 0; i < vectors.size(); ++i) std::copy_n(vectors[i].begin(), width, &numbers[i * width]);
  return numbers;
}

std::vector<Point> as_points(std::span<const double> numbers, int width) {
  std::vector<Point> vectors(numbers.size() / width);
  for (std::size_t i = 0; i < vectors.size(); ++i) std::copy_n(&numbers[i * width], width, vectors[i].begin());
  return vectors;
}

std::vector<OwnedEntry> owners_of_nodes(const Space& space) {
  std::vector<OwnedEntry> owners(space.owned_count);
  for (int node = 0; node < space.owned_count; ++node) owners[node] = {space.mesh->communicator.rank(), node};
  for (const OwnedEntry& owner : ghost_owners(space)) owners.push_back(owner);
  return owners;
}

void sum_shared(const Space& space, std::vector<Point>& at_nodes) {
  if (space.mesh->communicator.size() == 1) return;
  std::vector<double> numbers = flattened(at_nodes, 3);
  combine_shared(space, std::span(numbers), Combine::sum, 3);
  at_nodes = as_points(numbers, 3);
}

}  // namespace lobatto
