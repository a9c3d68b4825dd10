#pragma once

#include <vector>

#include "kernels/expression.h"

namespace lobatto {

/// A piece of stack-machine code that pushes one value. Code is built from the leaves up, with constant folding.
class Code {
 public:
  static Code number(double value);
  static Code variable(kernels::Variable which);
  static Code unary(kernels::Operation operation, Code operand);
  static Code binary(kernels::Operation operation, Code left, Code right);
  static Code choice(Code condition, Code if_true, Code if_false);

  /// The most values that the code has on the stack at once.
  int depth() const { return depth_; }

  /// The whole program, for kernels::evaluate.
  std::vector<kernels::Instruction> finished() const;

 private:
  explicit Code(kernels::Instruction leaf) : instructions_{leaf} {}

  bool is_number() const { return instructions_.size() == 1 && leaf().operation == kernels::Operation::push_number; }
  const kernels::Instruction& leaf() const { return instructions_.front(); }
  /// Appends code that runs while `held` earlier values are on the stack.
  void append(const Code& code, int held);
  void apply(kernels::Operation operation, int argument = 0);

  std::vector<kernels::Instruction> instructions_;
  int depth_ = 1;
};

}  // namespace lobatto
