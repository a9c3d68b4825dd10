#include "operators/edges/edge_fields.h"

#include <fmt/core.h>

#include <utility>

#include "base/large_vector.h"
#include "kernels/laws/copy.h"
#include "mesh/plex/cell_order.h"
#include "space/edge_space.h"
#include "space/first_entries.h"

namespace lobatto {
namespace {

std::shared_ptr<const Restriction> oriented_restriction(const Dofs& dofs, const CellSet& cells) {
  const int width = nedelec_element(cells.shape, dofs.space().degree).size();
  const std::vector<int>& all = dofs.space().cell_nodes[cells.block];
  auto entries = cells.is_whole_block()
                     ? Array<int>(dofs.device(), all)
                     : Array<int>(dofs.device(), rows_of(all, cells.cell_block().count, cells.cells));
  return std::make_shared<const Restriction>(
      Restriction{.nodes = std::move(entries), .cell_nodes = width, .reaches_inner_nodes = true, .is_oriented = true});
}

/// A scalar basis whose points are the fine element's segments, and whose values are the integrals along them.
std::shared_ptr<const Basis> integrals_along(const NedelecElement& fine, const NedelecElement& coarse) {
  const int count = static_cast<int>(fine.segments().size());
  std::vector<double> integrals(static_cast<std::size_t>(count) * coarse.size());
  for (int segment = 0; segment < count; ++segment) {
    const Circulation sum = fine.circulation(segment);
    const std::vector<double> values = coarse.tabulate(sum.points, {.values = true});
    auto value = values.begin();
    for (int component = 0; component < 3; ++component)
      for (const Point& tangent : sum.tangents)
        for (int unknown = 0; unknown < coarse.size(); ++unknown)
          integrals[segment * coarse.size() + unknown] += tangent[component] * *value++;
  }
  return std::make_shared<const Basis>(Basis{3, false, coarse.size(), count, std::move(integrals), {}});
}

std::shared_ptr<const Basis> identity_basis(int count) {
  Basis basis{3, false, count, count, std::vector<double>(static_cast<std::size_t>(count) * count), {}};
  for (int i = 0; i < count; ++i) basis.values[i * count + i] = 1;
  return std::make_shared<const Basis>(std::move(basis));
}

}  // namespace

Binding edge_field(const Dofs& dofs, const CellSet& cells, const Rule& rule, EdgeSlots slots) {
  return {oriented_restriction(dofs, cells),
          make_basis(nedelec_element(cells.shape, dofs.space().degree), rule, slots)};
}

Transfer make_edge_transfer(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine) {
  const Space& space = fine->space();
  const int low = coarse->space().degree;
  const LawHandle law = handle_of(kernels::Copy<1>{});
  FirstEntries owned(space.owned_count);
  Transfer transfer{{coarse, fine, {}}, {fine, coarse, {}}};
  transfer.prolongation.linking = Linking::prolongation;
  transfer.restriction.linking = Linking::restriction;
  for (int block = 0; block < std::ssize(space.mesh->blocks); ++block) {
    const auto cells = std::make_shared<const CellSet>(select_cells(*space.mesh, block));
    const NedelecElement& element = nedelec_element(cells->shape, space.degree);
    const int count = static_cast<int>(element.segments().size());
    const std::vector<int> all = segment_nodes(element, space.cell_nodes[block]);
    std::vector<int> entries = large_vector(all.size(), -1);
    owned.for_each(
        std::ssize(all), [&](Index entry) { return all[entry] < 0 ? -1 : kernels::node_of(all[entry]); },
        [&](Index entry) { entries[entry] = all[entry]; });
    const Rule rule{3, false, {std::vector<Point>(count), std::vector<double>(count)}};
    const Binding few{oriented_restriction(*coarse, *cells),
                      integrals_along(element, nedelec_element(cells->shape, low))};
    const Binding many{std::make_shared<const Restriction>(Restriction{.nodes = Array<int>(fine->device(), entries),
                                                                       .cell_nodes = count,
                                                                       .has_gaps = true,
                                                                       .reaches_inner_nodes = true,
                                                                       .is_oriented = true}),
                       identity_basis(count)};
    const auto name = [&](int from, int to) {
      return fmt::format("the transfer of edges on {} from degree {} to {}", name_of(cells->shape), from, to);
    };
    transfer.prolongation.parts.push_back({name(low, space.degree), cells, rule, law, {few}, {many}});
    transfer.restriction.parts.push_back({name(space.degree, low), cells, rule, law, {many}, {few}});
  }
  return transfer;
}

}  // namespace lobatto
