#include "expression/code.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lobatto {

using kernels::Operation;

namespace {

bool is_small_integer(double exponent) {
  constexpr double largest = 16;  // beyond it, pow() is the more accurate
  return exponent != 0 && std::abs(exponent) <= largest && exponent == std::round(exponent);
}

}  // namespace

Code Code::number(double value) { return Code({Operation::push_number, 0, value}); }

Code Code::variable(int which) { return Code({Operation::push_variable, which, 0}); }

Code Code::unary(Operation operation, Code operand) {
  if (operand.is_number()) return number(kernels::detail::unary_operation({operation, 0, 0}, operand.leaf().number));
  operand.apply(operation);
  return operand;
}

Code Code::binary(Operation operation, Code left, Code right) {
  if (left.is_number() && right.is_number())
    return number(kernels::detail::binary_operation(operation, left.leaf().number, right.leaf().number));
  if (operation == Operation::power && right.is_number() && is_small_integer(right.leaf().number)) {
    left.apply(Operation::integer_power, static_cast<int>(right.leaf().number));
    return left;
  }
  // With the deeper operand first, a polynomial in Horner's form needs a stack of two, whatever its degree.
  const bool commutes = operation == Operation::add || operation == Operation::multiply;
  if (commutes && right.depth_ > left.depth_) std::swap(left, right);
  left.append(right, 1);
  left.apply(operation);
  return left;
}

Code Code::choice(Code condition, Code if_true, Code if_false) {
  if (condition.is_number()) {
    if (std::isnan(condition.leaf().number)) return condition;
    return std::move(condition.leaf().number != 0 ? if_true : if_false);
  }
  if_true.apply(Operation::skip, static_cast<int>(if_false.instructions_.size()));
  condition.apply(Operation::skip_if_false, static_cast<int>(if_true.instructions_.size()));
  condition.append(if_true, 0);
  condition.append(if_false, 0);
  return condition;
}

std::vector<kernels::Instruction> Code::finished() const {
  if (is_number()) return {{Operation::constant, 0, leaf().number}};
  Code program = *this;
  program.apply(Operation::finish);
  return std::move(program.instructions_);
}

void Code::append(const Code& code, int held) {
  instructions_.insert(instructions_.end(), code.instructions_.begin(), code.instructions_.end());
  depth_ = std::max(depth_, held + code.depth_);
}

void Code::apply(Operation operation, int argument) { instructions_.push_back({operation, argument, 0}); }

std::vector<kernels::Instruction> substituted(const std::vector<kernels::Instruction>& program,
                                              kernels::Variable variable,
                                              const std::vector<kernels::Instruction>& inserted) {
  const auto is_replaced = [&](const kernels::Instruction& one) {
    return one.operation == Operation::push_variable && one.argument == variable;
  };
  std::vector<kernels::Instruction> result;
  for (auto next = program.begin(); next != program.end(); ++next) {
    if (is_replaced(*next)) {
      result.insert(result.end(), inserted.begin(), inserted.end());
      continue;
    }
    result.push_back(*next);
    if (next->operation == Operation::skip || next->operation == Operation::skip_if_false)
      result.back().argument += static_cast<int>(std::count_if(next + 1, next + 1 + next->argument, is_replaced) *
                                                 (std::ssize(inserted) - 1));
  }
  return result;
}

int stack_depth(const std::vector<kernels::Instruction>& program) {
  int depth = 0, deepest = 0;
  for (auto next = program.begin(); next != program.end(); ++next) {
    const Operation operation = next->operation;
    if (operation == Operation::push_number || operation == Operation::push_variable)
      deepest = std::max(deepest, ++depth);
    // The second branch of a choice starts without the first one's value.
    if (operation >= Operation::add || operation == Operation::skip || operation == Operation::skip_if_false) --depth;
    if (operation == Operation::table) next += std::ptrdiff_t{2} * next->argument;
  }
  return deepest;
}

}  // namespace lobatto
