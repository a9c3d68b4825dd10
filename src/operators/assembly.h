#pragma once

#include "operators/local_assembler.h"

namespace lobatto {

/// The distributed sparse matrix of a form that is linear in its active inputs. Everything is collective.
class Assembler {
 public:
  /// Starts compiling, and finds the pattern.
  explicit Assembler(const Form& form, Usage usage = Usage::repeated);

  /// The matrix times `factor`, from the passive data as they are now. See distribute_rows for the fixed entries.
  SparseRows assemble(double factor = 1);

 private:
  std::shared_ptr<Dofs> trial_;
  std::shared_ptr<Dofs> test_;
  LocalAssembler local_;
  NodePattern pattern_;
};

}  // namespace lobatto
