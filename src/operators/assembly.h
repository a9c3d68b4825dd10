#pragma once

#include <vector>

#include "operators/bound_term.h"
#include "operators/local_matrix.h"

namespace lobatto {

/// The sparse matrix of a form that is linear in its active inputs. The values are worked out on the device one column
/// of the cells' matrices at a time, by the kernels that apply the form: no cell matrix is ever held, so none is too
/// large, and the working memory is that of a few vectors. Everything is collective.
class Assembler {
 public:
  /// Starts compiling, and finds the pattern.
  explicit Assembler(const Form& form, Usage usage = Usage::repeated);

  /// The matrix times `factor`, from the passive data as they are now. See distribute_rows for the fixed entries.
  SparseRows assemble(double factor = 1);

 private:
  void add_term(BoundTerm<double>& term, Array<double>& values);

  std::shared_ptr<Dofs> trial_;
  std::shared_ptr<Dofs> test_;
  std::vector<BoundTerm<double>> terms_;
  NodePattern pattern_;
  Array<Index> row_offsets_;
  Array<int> row_columns_;
};

}  // namespace lobatto
