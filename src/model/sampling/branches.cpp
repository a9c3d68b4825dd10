#include "model/sampling/branches.h"

#include <algorithm>
#include <cmath>

namespace lobatto {
namespace {

using kernels::Instruction;
using kernels::Operation;

/// Whether the function has its step or kink where its argument changes sign.
bool steps_at_zero(Operation operation) {
  return operation == Operation::abs || operation == Operation::tanh || operation == Operation::erf ||
         operation == Operation::atan;
}

/// A number for kernels::evaluate, which finds the overloads below and so records the branches that it takes.
struct Traced {
  explicit Traced(double number = 0, std::uint64_t* hash = nullptr, bool from_temperature = false)
      : value(number), branches(hash), has_temperature(from_temperature) {}

  void record(int branch) const {
    if (branches && !has_temperature) *branches = (*branches ^ (*branches >> 31) ^ (branch + 1U)) * 0x9e3779b97f4a7c15;
  }
  Traced with(double number) const { return Traced(number, branches, has_temperature); }

  double value;
  std::uint64_t* branches;  ///< null unless the number depends on position
  bool has_temperature;
};

/// Neighbouring whole numbers get different branches.
int period_number(double quotient) {
  return std::isfinite(quotient) ? static_cast<int>(std::fmod(std::floor(quotient), 1 << 20)) : 0;
}

double value_of(const Traced& number) { return number.value; }

Traced unary_operation(const Instruction& instruction, const Traced& a) {
  if (steps_at_zero(instruction.operation)) a.record(a.value < 0 ? 1 : 0);
  if (instruction.operation == Operation::floor) a.record(period_number(a.value));
  return a.with(kernels::detail::unary_operation(instruction, a.value));
}

Traced binary_operation(Operation operation, const Traced& a, const Traced& b) {
  const Traced result(kernels::detail::binary_operation(operation, a.value, b.value),
                      a.branches ? a.branches : b.branches, a.has_temperature || b.has_temperature);
  if (operation >= Operation::less) result.record(result.value != 0 ? 1 : 0);
  if (operation == Operation::min || operation == Operation::max) result.record(a.value < b.value ? 1 : 0);
  if (operation == Operation::mod) result.record(period_number(a.value / b.value));
  if (operation == Operation::atan2) result.record(a.value < 0 && b.value < 0 ? 1 : 0);
  return result;
}

/// A table is continuous.
Traced interpolate_table(const Instruction* rows, int count, const Traced& at) {
  return at.with(kernels::detail::interpolate_table(rows, count, at.value));
}

}  // namespace

bool may_jump_in_space(const Expression& expression) {
  const auto has = [&code = expression.code()](const auto& test) {
    return std::any_of(code.begin(), code.end(), [&](const Instruction& one) { return test(one.operation); });
  };
  const auto makes_step = [](Operation one) {
    return one >= Operation::atan2 || one == Operation::floor || steps_at_zero(one);
  };
  const auto is_quotient = [](Operation one) { return one == Operation::divide; };
  const auto steps_in_quotient = [](Operation one) { return one == Operation::exp || one == Operation::sqrt; };
  const bool has_coordinate = expression.depends_on(kernels::variable_x) ||
                              expression.depends_on(kernels::variable_y) || expression.depends_on(kernels::variable_z);
  return has_coordinate && (has(makes_step) || (has(is_quotient) && has(steps_in_quotient)));
}

std::uint64_t branches_at(std::span<const Expression> expressions, const Point& at, double time, double temperature) {
  std::uint64_t hash = 0;
  // Like the temperature, a given field decides no branch.
  const Traced solved(temperature, nullptr, true);
  Traced variables[kernels::variable_count + kernels::most_given_fields];
  std::ranges::fill(variables, solved);
  for (int axis = 0; axis < 3; ++axis) variables[axis] = Traced(at[axis], &hash);
  variables[kernels::variable_time] = Traced(time);
  for (const Expression& expression : expressions) kernels::evaluate(expression.code().data(), variables);
  return hash;
}

}  // namespace lobatto
