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

/// The same as a mask on the block's whole restriction.
std::shared_ptr<const Array<unsigned>> claim_by_mask(Device& device, const Space& space, int block,
                                                     FirstEntries& owned) {
  const std::vector<int>& all = space.cell_nodes[block];
  const CellBlock& cells = space.mesh->blocks[block];
  const auto cell_nodes = static_cast<unsigned>(lagrange_element(cells.shape, space.degree).size());
  const Index words = kernels::mask_words(static_cast<int>(cell_nodes));
  std::vector<char> claimed = large_vector(all.size(), char{0});
  owned.for_each(
      std::ssize(all), [&](Index entry) { return all[entry]; }, [&](Index entry) { claimed[entry] = 1; });
  std::vector<unsigned> mask(cells.count * words);
  for_each_index(cells.count, 1024, [&](Index cell) {
    for (unsigned node = 0; node < cell_nodes; ++node)
      mask[cell * words + node / kernels::mask_word_bits] |= static_cast<unsigned>(claimed[cell * cell_nodes + node])
                                                             << node % kernels::mask_word_bits;
  });
  return std::make_shared<const Array<unsigned>>(device, mask);
}

Transfer transfer_between(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine, bool may_mask) {
  const Mesh& mesh = *fine->space().mesh;
  Device& device = fine->device();
  const int low = coarse->space().degree;
  const int high = fine->space().degree;
  const LawHandle law = copy_law(fine->components());
  FirstEntries owned(fine->space().owned_count);
  Transfer transfer{{coarse, fine, {}}, {fine, coarse, {}}};
  transfer.prolongation.linking = Linking::prolongation;
  transfer.restriction.linking = Linking::restriction;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    const auto cells = std::make_shared<const CellSet>(select_cells(mesh, block));
    const Element& element = lagrange_element(cells->shape, high);
    const Rule rule = nodal_rule(element);
    const Binding few = active_field(*coarse, *cells, rule);
    Binding many{nullptr, make_basis(element, rule)};
    if (may_mask && rule.tensor) {
      many.restriction = fine->restriction_to(*cells);
      many.mask = claim_by_mask(device, fine->space(), block, owned);
    } else {
      many.restriction = claim_nodes(device, fine->space(), block, owned);
    }
    const auto name = [&](int from, int to) {
      return fmt::format("the transfer on {} from degree {} to {}", name_of(cells->shape), from, to);
    };
    transfer.prolongation.parts.push_back({name(low, high), cells, rule, law, {few}, {many}});
    transfer.restriction.parts.push_back({name(high, low), cells, rule, law, {many}, {few}});
  }
  return transfer;
}

}  // namespace

Transfer make_transfer(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine) {
  return transfer_between(coarse, fine, false);
}

Transfer make_compact_transfer(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine) {
  return transfer_between(coarse, fine, !fine->device().is_host() && !fine->backend().needs_ordered_sums());
}

}  // namespace lobatto
