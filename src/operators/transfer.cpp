#include "operators/transfer.h"

#include <fmt/core.h>

#include <stdexcept>

#include "base/large_vector.h"
#include "kernels/laws/copy.h"
#include "space/first_entries.h"

namespace lobatto {
namespace {

LawHandle copy_law(int components) {
  switch (components) {
    case 1: return handle_of(kernels::Copy<1>{});
    case 2: return handle_of(kernels::Copy<2>{});
    case 3: return handle_of(kernels::Copy<3>{});
    default: throw std::logic_error("a transfer takes 1 to 3 components");
  }
}

/// Leaves each node to the first cell that has it on the rank that owns it, so that no node needs a weight.
std::shared_ptr<const Restriction> claim_nodes(Device& device, const Space& space, int block, FirstEntries& owned) {
  const std::vector<int>& all = space.cell_nodes[block];
  std::vector<int> nodes = large_vector(all.size(), -1);
  owned.for_each(
      std::ssize(all), [&](Index entry) { return all[entry]; }, [&](Index entry) { nodes[entry] = all[entry]; });
  const int cell_nodes = lagrange_element(space.mesh->blocks[block].shape, space.degree).size();
  return std::make_shared<const Restriction>(Restriction{
      .nodes = Array<int>(device, nodes), .cell_nodes = cell_nodes, .has_gaps = true, .reaches_inner_nodes = true});
}

}  // namespace

Transfer make_transfer(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine) {
  const Mesh& mesh = *fine->space().mesh;
  Device& device = fine->device();
  const int low = coarse->space().degree;
  const int high = fine->space().degree;
  const LawHandle law = copy_law(fine->components());
  FirstEntries owned(fine->space().owned_count);
  Transfer transfer{{coarse, fine, {}}, {fine, coarse, {}}};
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const auto cells = std::make_shared<const CellSet>(select_cells(mesh, block));
    const Element& element = lagrange_element(cells->shape, high);
    const Rule rule = nodal_rule(element);
    const Binding few = active_field(*coarse, *cells, rule);
    const Binding many{claim_nodes(device, fine->space(), block, owned), make_basis(element, rule)};
    const auto name = [&](int from, int to) {
      return fmt::format("the transfer on {} from degree {} to {}", name_of(cells->shape), from, to);
    };
    transfer.prolongation.parts.push_back({name(low, high), cells, rule, law, {few}, {many}});
    transfer.restriction.parts.push_back({name(high, low), cells, rule, law, {many}, {few}});
  }
  return transfer;
}

}  // namespace lobatto
