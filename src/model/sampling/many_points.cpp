#include "model/sampling/many_points.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace lobatto {
namespace {

using kernels::Instruction;
using kernels::Operation;

/// A number for kernels::evaluate, which finds the overloads below. It holds the values at several points.
struct Several {
  static constexpr std::size_t count = 32;

  Several() = default;
  explicit Several(double number) : has_diverged(nullptr) { at.fill(number); }

  std::array<double, count> at;
  bool* has_diverged;  ///< is set if the points disagree on a condition; null unless the number depends on position
};

/// Only conditions are asked for their value.
double value_of(const Several& condition) {
  const auto differs = [&](double one) { return std::isnan(one) || (one == 0) != (condition.at[0] == 0); };
  if (condition.has_diverged && std::ranges::any_of(condition.at, differs)) *condition.has_diverged = true;
  return condition.at[0];
}

template <class Function>
Several each_of(const Several& a, const Function& function) {
  Several result;
  result.has_diverged = a.has_diverged;
  for (std::size_t i = 0; i < Several::count; ++i) result.at[i] = function(a.at[i], i);
  return result;
}

Several unary_operation(const Instruction& instruction, const Several& a) {
  if (instruction.operation == Operation::abs) return each_of(a, [](double x, std::size_t) { return std::abs(x); });
  return each_of(a, [&](double x, std::size_t) { return kernels::detail::unary_operation(instruction, x); });
}

Several binary_operation(Operation operation, const Several& a, const Several& b) {
  const auto with_b = [&](const auto& function) {
    Several result = each_of(a, [&](double x, std::size_t i) { return function(x, b.at[i]); });
    if (b.has_diverged != nullptr) result.has_diverged = b.has_diverged;
    return result;
  };
  switch (operation) {
    case Operation::add: return with_b(std::plus<>());
    case Operation::subtract: return with_b(std::minus<>());
    case Operation::multiply: return with_b(std::multiplies<>());
    case Operation::divide: return with_b(std::divides<>());
    case Operation::min: return with_b([](double x, double y) { return std::isnan(y) ? y : std::min(x, y); });
    case Operation::max: return with_b([](double x, double y) { return std::isnan(y) ? y : std::max(x, y); });
    default: return with_b([&](double x, double y) { return kernels::detail::binary_operation(operation, x, y); });
  }
}

Several interpolate_table(const Instruction* rows, int count, const Several& at) {
  return each_of(at, [&](double x, std::size_t) { return kernels::detail::interpolate_table(rows, count, x); });
}

}  // namespace

void evaluate_at(const Expression& expression, std::span<const Point> points, std::span<double> values) {
  Several variables[kernels::variable_count];
  variables[kernels::variable_time] = variables[kernels::variable_temperature] = Several(0);
  for (std::size_t first = 0; first < points.size(); first += Several::count) {
    const std::size_t count = std::min(Several::count, points.size() - first);
    bool has_diverged = count < Several::count / 4 || !expression.given_fields().empty();  // nothing to gain
    for (int axis = 0; axis < 3 && !has_diverged; ++axis) {
      variables[axis].has_diverged = &has_diverged;
      for (std::size_t i = 0; i < Several::count; ++i)
        variables[axis].at[i] = points[first + std::min(i, count - 1)][axis];
    }
    if (!has_diverged)
      std::copy_n(kernels::evaluate(expression.code().data(), variables).at.begin(), count, &values[first]);
    for (std::size_t i = first; has_diverged && i < first + count; ++i) values[i] = expression(points[i]);
  }
}

}  // namespace lobatto
