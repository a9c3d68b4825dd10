#include "expression/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.h"
#include "expression/parser.h"

namespace lobatto {

using kernels::Operation;

Expression::Expression(double number, Place place, std::string key)
    : code_{{Operation::constant, 0, number}}, place_(std::move(place)), key_(std::move(key)) {}

Expression Expression::parse(const std::string& text, const Parameters& parameters, Place place, std::string key) {
  Expression expression(0, std::move(place), std::move(key));
  expression.code_ = compile_expression(text, parameters, expression.place_, expression.key_);
  if (expression.is_constant() && !std::isfinite(expression({})))
    throw input_error(expression.place_, fmt::format("in {}, {} is not finite", expression.key_, in_quotes(text)),
                      "Look for a division by zero, an overflow, or a root or logarithm of a negative number.");
  return expression;
}

Expression Expression::table(const std::vector<std::array<double, 2>>& rows, kernels::Variable variable, Place place,
                             std::string key) {
  Expression expression(0, std::move(place), std::move(key));
  expression.code_ = {{Operation::push_variable, variable, 0}, {Operation::table, static_cast<int>(rows.size()), 0}};
  for (const auto& row : rows)
    for (const double number : row) expression.code_.push_back({Operation::push_number, 0, number});
  expression.code_.push_back({Operation::finish, 0, 0});
  return expression;
}

bool Expression::depends_on(kernels::Variable variable) const {
  return std::any_of(code_.begin(), code_.end(), [&](const kernels::Instruction& instruction) {
    return instruction.operation == Operation::push_variable && instruction.argument == variable;
  });
}

bool Expression::varies_in_space() const {
  return depends_on(kernels::variable_x) || depends_on(kernels::variable_y) || depends_on(kernels::variable_z);
}

bool Expression::is_constant() const { return code_.front().operation == Operation::constant; }

double Expression::operator()(const Point& at, double time, double temperature) const {
  return kernels::evaluate<double>(code_.data(), {at[0], at[1], at[2], time, temperature});
}

double Expression::with_gradient(const Point& at, Point& gradient, double time) const {
  using Number = kernels::Dual<double, 3>;
  const auto result = kernels::evaluate<Number>(
      code_.data(), {Number::variable(at[0], 0), Number::variable(at[1], 1), Number::variable(at[2], 2), time, 0.0});
  std::copy_n(result.derivative, gradient.size(), gradient.begin());
  return result.value;
}

std::vector<std::array<double, 2>> Expression::rows() const {
  std::vector<std::array<double, 2>> rows;
  if (is_constant() || code_[1].operation != Operation::table) return rows;
  for (int row = 0; row < code_[1].argument; ++row)
    rows.push_back({code_[2 + 2 * row].number, code_[3 + 2 * row].number});
  return rows;
}

Expression Expression::followed_by(const kernels::Instruction& operand, Operation operation) const {
  Expression result = *this;
  std::vector<kernels::Instruction>& code = result.code_;
  if (is_constant() && operand.operation == Operation::push_number) {
    code.front().number = kernels::detail::binary_operation(operation, code.front().number, operand.number);
    return result;
  }
  if (is_constant()) code = {{Operation::push_number, 0, code.front().number}, {Operation::finish, 0, 0}};
  code.insert(code.end() - 1, {operand, {operation, 0, 0}});
  return result;
}

Expression Expression::times(double factor) const {
  return followed_by({Operation::push_number, 0, factor}, Operation::multiply);
}

Expression Expression::times(kernels::Variable variable) const {
  return is_zero() ? *this : followed_by({Operation::push_variable, variable, 0}, Operation::multiply);
}

Expression Expression::minus(double number) const {
  return followed_by({Operation::push_number, 0, number}, Operation::subtract);
}

Expression Expression::at_least(double floor) const {
  return followed_by({Operation::push_number, 0, floor}, Operation::max);
}

Expression Expression::part(int first, int end) const {
  Expression part(0, place_, key_);
  part.code_.assign(code_.begin() + first, code_.begin() + end);
  part.code_.push_back({Operation::finish, 0, 0});
  return part;
}

bool all_constant(std::span<const Expression> expressions) {
  return std::all_of(expressions.begin(), expressions.end(), [](const Expression& one) { return one.is_constant(); });
}

}  // namespace lobatto
