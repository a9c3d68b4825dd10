#pragma once

#include <vector>

#include "operators/bound_term.h"
#include "operators/local_matrix.h"

namespace lobatto {

/// This rank's share of chosen entries of the matrix of a form that is linear in its active inputs. They are worked out
/// on the device one column of the cells' matrices at a time, by the kernels that apply the form: no cell matrix is
/// ever held, so none is too large, and the working memory is that of a few vectors. Everything is collective.
class LocalAssembler {
 public:
  /// Starts compiling.
  LocalAssembler(const Form& form, Usage usage);

  /// [test node][component][trial node of the pattern][component], from the passive inputs as they are now. Passive
  /// outputs are left as they are.
  Array<double> assemble(const NodePattern& pattern);

 private:
  struct DevicePattern {
    Array<Index> offsets;
    Array<int> columns;
  };
  void add_term(BoundTerm<double>& term, const DevicePattern& pattern, Array<double>& values);

  std::shared_ptr<Dofs> trial_;
  std::shared_ptr<Dofs> test_;
  std::vector<BoundTerm<double>> terms_;
};

}  // namespace lobatto
