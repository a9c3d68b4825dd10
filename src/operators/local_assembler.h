#pragma once

#include <vector>

#include "operators/bound_term.h"
#include "operators/sparse/block_matrix.h"

namespace lobatto {

/// This rank's share of chosen entries of the matrix of a form that is linear in its active inputs. They are worked out
/// on the device one column of the cells' matrices at a time, by the kernels that apply the form: no cell matrix is
/// ever held, so none is too large, and the working memory is that of a few vectors. Everything is collective.
class LocalAssembler {
 public:
  /// Starts compiling.
  LocalAssembler(const Form& form, Usage usage);

  /// Which trial nodes each test node is coupled to by this rank's cells.
  BlockMatrix pattern();

  /// Gives a pattern between the nodes its blocks, from the passive inputs as they are now. Passive outputs are left as
  /// they are.
  void assemble(BlockMatrix& matrix);

 private:
  void add_term(BoundTerm<double>& term, BlockMatrix& matrix);

  std::shared_ptr<Dofs> trial_;
  std::shared_ptr<Dofs> test_;
  std::vector<BoundTerm<double>> terms_;
};

}  // namespace lobatto
