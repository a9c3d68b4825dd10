#pragma once

#include <vector>

#include "kernels/expression.h"

namespace lobatto {

/// A piece of stack-machine code that pushes one value. Code is built from the leaves up, with constant folding.
class Code {
 public:
  static Code number(double value);
  /// A kernels::Variable, or variable_count plus the number of a given field.
  static Code variable(int which);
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

/// A whole program with `inserted`, which pushes one value, wherever it pushes the variable.
std::vector<kernels::Instruction> substituted(const std::vector<kernels::Instruction>& program,
                                              kernels::Variable variable,
                                              const std::vector<kernels::Instruction>& inserted);

/// The most values that a whole program has on the stack at once.
int stack_depth(const std::vector<kernels::Instruction>& program);

}  // namespace lobatto
