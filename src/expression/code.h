#pragma once

#include <vector>

#include "kernels/expression.h"

namespace lobatto {

/// Instructions that leave one more value on the stack. They are built from the leaves up, and constants fold as they
/// go.
class Code {
 public:
  static Code number(double value);
  static Code variable(kernels::Variable which);
  static Code unary(kernels::Operation operation, Code operand);
  static Code binary(kernels::Operation operation, Code left, Code right);
  static Code choice(Code condition, Code if_true, Code if_false);

  /// How many values it holds at once.
  int depth() const { return depth_; }

  /// The whole program, for kernels::evaluate.
  std::vector<kernels::Instruction> finished() const;

 private:
  explicit Code(kernels::Instruction leaf) : instructions_{leaf} {}

  bool is_number() const { return instructions_.size() == 1 && leaf().operation == kernels::Operation::push_number; }
  const kernels::Instruction& leaf() const { return instructions_.front(); }
  /// Appends code that runs with `held` values of ours on the stack.
  void append(const Code& code, int held);
  void apply(kernels::Operation operation, int argument = 0);

  std::vector<kernels::Instruction> instructions_;
  int depth_ = 1;
};

}  // namespace lobatto
