#include "expression/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/text.h"
#include "expression/code.h"
#include "expression/parser.h"

namespace lobatto {

using kernels::Operation;

Expression::Expression(double number, Place place, std::string key)
    : code_{{Operation::constant, 0, number}}, place_(std::move(place)), key_(std::move(key)) {}

Expression Expression::parse(const std::string& text, const Parameters& parameters, Place place, std::string key,
                             const GivenFields& fields) {
  Expression expression(0, std::move(place), std::move(key));
  expression.code_ = compile_expression(text, parameters, fields, expression.place_, expression.key_);
  expression.fields_ = fields;
  GivenFields named;
  expression.code_ = expression.code_among(named);
  expression.fields_ = std::move(named);
  if (expression.is_constant() && !std::isfinite(expression({})))
    throw input_error(expression.place_, fmt::format("in {}, {} is not finite", expression.key_, in_quotes(text)),
                      "Look for a division by zero, an overflow, or a root or logarithm of a negative number.");
  return expression;
}

Expression Expression::of_field(std::shared_ptr<GivenField> field, Place place, std::string key) {
  Expression expression(0, std::move(place), std::move(key));
  expression.code_ = {{Operation::push_variable, kernels::variable_count, 0}, {Operation::finish, 0, 0}};
  expression.fields_ = {std::move(field)};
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

std::vector<kernels::Instruction> Expression::code_among(GivenFields& fields) const {
  std::vector<kernels::Instruction> code = code_;
  for (kernels::Instruction& instruction : code) {
    if (instruction.operation != Operation::push_variable || instruction.argument < kernels::variable_count) continue;
    const std::shared_ptr<GivenField>& field = fields_[instruction.argument - kernels::variable_count];
    const auto number = static_cast<int>(std::ranges::find(fields, field) - fields.begin());
    if (number == kernels::most_given_fields)
      throw input_error(place_,
                        fmt::format("with {} in {}, more than {} earlier fields are used together",
                                    in_quotes(field->name), key_, kernels::most_given_fields),
                        "Use fewer; a measure such as `von_mises` or a magnitude counts as one.");
    if (number == std::ssize(fields)) fields.push_back(field);
    instruction.argument = kernels::variable_count + number;
  }
  return code;
}

bool Expression::awaits_fields() const {
  return std::ranges::any_of(fields_, [](const auto& field) { return !field->values; });
}

bool Expression::depends_on(kernels::Variable variable) const {
  return std::any_of(code_.begin(), code_.end(), [&](const kernels::Instruction& instruction) {
    return instruction.operation == Operation::push_variable && instruction.argument == variable;
  });
}

bool Expression::varies_in_space() const {
  return !fields_.empty() || depends_on(kernels::variable_x) || depends_on(kernels::variable_y) ||
         depends_on(kernels::variable_z);
}

bool Expression::is_constant() const { return code_.front().operation == Operation::constant; }

template <class ValueOf>
double Expression::with_fields(const Point& at, double time, double temperature, const ValueOf& value_of) const {
  if (awaits_fields()) return stand_in_;
  double variables[kernels::variable_count + kernels::most_given_fields] = {at[0], at[1], at[2], time, temperature};
  for (std::size_t i = 0; i < fields_.size(); ++i)
    variables[kernels::variable_count + i] = value_of(*fields_[i]->values);
  return kernels::evaluate(code_.data(), variables);
}

double Expression::operator()(const Point& at, double time, double temperature) const {
  if (fields_.empty()) return kernels::evaluate<double>(code_.data(), {at[0], at[1], at[2], time, temperature});
  return with_fields(at, time, temperature, [&](const FieldValues& field) { return field.at(at); });
}

double Expression::roughly(const Point& at, double time, double temperature) const {
  return with_fields(at, time, temperature, [](const FieldValues& field) { return (field.least + field.most) / 2; });
}

double Expression::with_gradient(const Point& at, Point& gradient, double time) const {
  if (!fields_.empty()) {
    gradient.fill(std::numeric_limits<double>::quiet_NaN());
    return (*this)(at, time);
  }
  using Number = kernels::Dual<double, 3>;
  const auto result = kernels::evaluate<Number>(
      code_.data(), {Number::variable(at[0], 0), Number::variable(at[1], 1), Number::variable(at[2], 2), time, 0.0});
  std::copy_n(result.derivative, gradient.size(), gradient.begin());
  return result.value;
}

std::vector<std::array<double, 2>> Expression::rows() const {
  std::vector<std::array<double, 2>> rows;
  if (is_constant() || code_[1].operation != Operation::table) return rows;
  const auto is_function = [](const kernels::Instruction& one) {
    return one.operation >= Operation::negate && one.operation < Operation::add;
  };
  if (std::ranges::any_of(code_, is_function)) return rows;  // of a table, which is not linear between its rows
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

Expression Expression::plus(const Expression& other) const {
  if (is_zero()) return other;
  if (other.is_constant()) return minus(-other({}));
  Expression sum = *this;
  const std::vector<kernels::Instruction> term = other.code_among(sum.fields_);
  if (is_constant()) sum.code_ = {{Operation::push_number, 0, code_.front().number}, {Operation::finish, 0, 0}};
  sum.code_.insert(sum.code_.end() - 1, term.begin(), term.end());
  sum.code_.end()[-2] = {Operation::add, 0, 0};
  sum.require_shallow(other);
  return sum;
}

void Expression::require_shallow(const Expression& inserted) const {
  if (stack_depth(code_) > kernels::expression_stack_size)
    throw input_error(place_, fmt::format("together with {}, {} is nested too deeply", inserted.key_, key_),
                      "Rearrange one of them with fewer nested brackets.");
}

Expression Expression::with(kernels::Variable variable, const Expression& value) const {
  if (!depends_on(variable)) return *this;
  Expression result = *this;
  std::vector<kernels::Instruction> inserted = value.code_among(result.fields_);
  if (value.is_constant())
    inserted.front().operation = Operation::push_number;
  else
    inserted.pop_back();
  result.code_ = substituted(code_, variable, inserted);
  result.require_shallow(value);
  const auto is_variable = [](const kernels::Instruction& one) { return one.operation == Operation::push_variable; };
  if (std::ranges::none_of(result.code_, is_variable)) result.code_ = {{Operation::constant, 0, result({})}};
  return result;
}

Expression Expression::part(int first, int end) const {
  Expression part = *this;
  part.code_.assign(code_.begin() + first, code_.begin() + end);
  part.code_.push_back({Operation::finish, 0, 0});
  return part;
}

bool all_constant(std::span<const Expression> expressions) {
  return std::all_of(expressions.begin(), expressions.end(), [](const Expression& one) { return one.is_constant(); });
}

}  // namespace lobatto
