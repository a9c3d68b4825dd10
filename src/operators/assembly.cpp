#include "operators/assembly.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "kernels/loops/assembly.h"
#include "operators/displacements.h"
#include "operators/linked_form.h"
#include "operators/node_coupling.h"
#include "operators/sparse/download.h"

namespace lobatto {
namespace {

Array<unsigned char> fixed_flags(const Dofs& dofs) {
  auto flags = Array<unsigned char>::zeros(dofs.device(), dofs.size());
  dofs.device().for_each(dofs.fixed_on_device().size(),
                         kernels::FlagAt{{}, flags.data(), dofs.fixed_on_device().data()});
  return flags;
}

/// A fixed node gets its 1 even if no part of the form touches it.
BlockMatrix with_fixed_diagonal(const BlockMatrix& pattern, const Dofs& dofs, const Array<unsigned char>& is_fixed) {
  const BlockMatrix fixed =
      build_rows(dofs.device(), pattern.shape, kernels::FixedDiagonal{{}, is_fixed.data(), dofs.components()});
  return sum_of(pattern, pattern.shape.rows, fixed, pattern.shape);
}

/// The sum of the ranks' shares, with no regard for what is held.
DistributedMatrix unconstrained_matrix(LocalAssembler& terms, const Dofs& dofs) {
  BlockMatrix shares = terms.pattern();
  terms.assemble(shares);
  const std::vector<OwnedEntry> owners = ghost_owners(dofs.space());
  return sum_shared_rows({std::move(shares), owners, dofs.communicator()}, owners);
}

DistributedMatrix in_basis(const DistributedMatrix& matrix, const DistributedMatrix& basis) {
  return product(transposed(basis), product(matrix, basis));
}

/// The projectors of the owned nodes. One that is held in every direction has no block, so that nothing couples to it.
DistributedMatrix projection_of(const Dofs& dofs, const SlantedNodes& held) {
  const int n = dofs.components(), count = dofs.space().owned_count;
  std::vector<const double*> projectors(dofs.space().count);
  for (std::size_t i = 0; i < held.nodes.size(); ++i) projectors[held.nodes[i]] = &held.projectors[i * n * n];
  HostRows rows;
  for (int node = 0; node < count; ++node) {
    const double* projector = projectors[node];
    if (!projector || std::any_of(projector, projector + Index{n} * n, [](double entry) { return entry != 0; })) {
      rows.columns.push_back(node);
      for (int k = 0; k < n * n; ++k)
        rows.values.push_back(projector ? projector[k] : static_cast<double>(k / n == k % n));
    }
    rows.offsets.push_back(std::ssize(rows.columns));
  }
  return {{dofs.device(), {count, count, n, n}, rows}, {}, dofs.communicator()};
}

/// Gives a matrix that has been projected the diagonal of what is held, and scales it.
DistributedMatrix with_held_diagonal(const DistributedMatrix& projected, const Dofs& dofs, const SlantedNodes& held,
                                     double factor) {
  const int n = dofs.components(), count = dofs.space().owned_count;
  LooseBlocks room;
  for (const int node : held.nodes)
    if (node < count) room.places.push_back({node, {dofs.communicator().rank(), node}});
  room.values.resize(room.places.size() * n * n);
  DistributedMatrix matrix = sum_of(projected, room);
  project_blocks(dofs.slanted(), matrix.local);
  std::vector<unsigned char> flags(Index{matrix.local.shape.columns} * n);
  for (const int entry : dofs.fixed())
    if (entry < count * n) flags[entry] = 1;
  const Array<unsigned char> is_fixed(dofs.device(), flags);
  for_each_entry(matrix.local, kernels::ConstrainBlocks{
                                   {}, matrix.local.writable(), factor, is_fixed.data(), is_fixed.data(), count});
  return matrix;
}

}  // namespace

std::vector<OwnedEntry> ghost_owners(const Space& space) {
  const Communicator& communicator = space.mesh->communicator;
  if (communicator.size() == 1) return {};
  std::vector<std::int64_t> names(space.count, -1);
  for (int node = 0; node < space.owned_count; ++node) names[node] = std::int64_t{communicator.rank()} << 32 | node;
  combine_shared(space, std::span(names), Combine::max);
  std::vector<OwnedEntry> owners;
  for (const std::int64_t name : std::span(names).subspan(space.owned_count))
    owners.push_back({static_cast<int>(name >> 32), static_cast<int>(name & 0xffffffff)});
  return owners;
}

Assembler::Assembler(const Form& form, Usage usage)
    : trial_(form.trial), test_(form.test), is_linked_(is_linked(form)), coupling_(form.coupling) {
  if (is_linked_ && trial_ != test_) throw std::logic_error("only a square form is assembled with links");
  for (const auto& [jump, parts] : split_by_jump(form)) groups_.push_back({jump, LocalAssembler(parts, usage)});
}

DistributedMatrix Assembler::assemble_linked(double factor) {
  const Dofs& dofs = *test_;
  DistributedMatrix matrix = unconstrained_matrix(groups_.front().terms, dofs);
  for (auto& [jump, terms] : std::span(groups_).subspan(1))
    matrix = sum_of(matrix, loose_blocks(in_basis(unconstrained_matrix(terms, dofs), jump->plus_identity(-1))));
  const SlantedNodes held = held_nodes(dofs);
  DistributedMatrix basis = projection_of(dofs, held);
  if (dofs.links()) basis = product(dofs.links()->resolved->plus_identity(1), basis);
  matrix = in_basis(matrix, basis);
  if (coupling_) matrix = sum_of(matrix, loose_blocks(coupling_->matrix(matrix, basis)));
  return with_held_diagonal(matrix, dofs, held, factor);
}

DistributedMatrix Assembler::assemble_on_device(double factor) {
  if (is_linked_) return assemble_linked(factor);
  const bool is_square = trial_ == test_;
  LocalAssembler& terms = groups_.front().terms;
  BlockMatrix shares = terms.pattern();
  const Array<unsigned char> fixed_rows = fixed_flags(*test_), fixed_columns = fixed_flags(*trial_);
  if (is_square && !test_->fixed().empty()) shares = with_fixed_diagonal(shares, *test_, fixed_rows);
  terms.assemble(shares);
  if (is_square && test_->are_displacements()) project_blocks(test_->slanted(), shares);
  for_each_entry(shares, kernels::ConstrainBlocks{{},
                                                  shares.writable(),
                                                  factor,
                                                  fixed_rows.data(),
                                                  fixed_columns.data(),
                                                  is_square ? test_->space().owned_count : 0});
  const std::vector<OwnedEntry> row_owners = ghost_owners(test_->space());
  return sum_shared_rows(
      {std::move(shares), is_square ? row_owners : ghost_owners(trial_->space()), test_->communicator()}, row_owners);
}

SparseRows Assembler::assemble(double factor) {
  const bool is_square = trial_ == test_;
  SparseRows matrix = download_rows(assemble_on_device(factor), {test_->fixed(), trial_->fixed(), is_square});
  if (is_square && test_->are_displacements()) {
    matrix.block_size = test_->components();
    matrix.rigid_modes = rigid_modes(*test_);
  }
  return matrix;
}

}  // namespace lobatto
