#include "operators/assembly.h"

#include <utility>

#include "kernels/loops/assembly.h"
#include "operators/displacements.h"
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

Assembler::Assembler(const Form& form, Usage usage) : trial_(form.trial), test_(form.test), local_(form, usage) {}

DistributedMatrix Assembler::assemble_on_device(double factor) {
  const bool is_square = trial_ == test_;
  BlockMatrix shares = local_.pattern();
  const Array<unsigned char> fixed_rows = fixed_flags(*test_), fixed_columns = fixed_flags(*trial_);
  if (is_square && !test_->fixed().empty()) shares = with_fixed_diagonal(shares, *test_, fixed_rows);
  local_.assemble(shares);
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
