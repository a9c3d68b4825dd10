#include "estimate/data/enclosure.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace lobatto {
namespace {

using kernels::Instruction;
using kernels::Operation;

/// Up to this power, a polynomial is left to the estimate of the space's error.
constexpr int highest_smooth_power = 4;

/// Below minus this, an exponential is negligible.
constexpr double least_exponent = 30;

double largest_in(const Interval& a) { return std::max(std::abs(a.low), std::abs(a.high)); }
double least_in(const Interval& a) { return enclose({Operation::abs, 0, 0}, a).low; }

/// It is 0 even if the other factor is infinite.
double scaled_swing(double swing, double factor) { return swing == 0 || factor == 0 ? 0 : swing * factor; }

/// Has the features of both operands. A result that does not vary has none.
BoxEnclosure combined(const Interval& range, double swing, double steepness, const BoxEnclosure& a,
                      const BoxEnclosure& b = {}) {
  if (!(range.width() > 0)) return {range};
  return {range, std::isfinite(swing) ? swing : range.width(), std::max({steepness, a.steepness, b.steepness}),
          a.has_kink || b.has_kink, a.has_jump || b.has_jump};
}

BoxEnclosure with_kink(BoxEnclosure result, bool has_kink) {
  result.has_kink = result.has_kink || (has_kink && result.range.width() > 0);
  return result;
}

BoxEnclosure with_jump(BoxEnclosure result, bool has_jump) {
  result.has_jump = result.has_jump || (has_jump && result.range.width() > 0);
  return result;
}

/// For a function whose scale is the distance of its argument from 0.
double steepness_near_zero(const BoxEnclosure& a) { return scaled_swing(a.swing, 1 / least_in(a.range)); }

BoxEnclosure enclose_power(const Interval& range, const BoxEnclosure& a, double exponent) {
  if (exponent > 0 && exponent == std::floor(exponent)) {
    const double steepness = scaled_swing(a.swing, exponent / largest_in(a.range));
    return combined(range, scaled_swing(steepness, largest_in(range)), exponent > highest_smooth_power ? steepness : 0,
                    a);
  }
  const double steepness = steepness_near_zero(a);
  return combined(range, scaled_swing(steepness, std::abs(exponent) * largest_in(range)),
                  std::max(1.0, std::abs(exponent)) * steepness, a);
}

BoxEnclosure enclose_function(const Instruction& instruction, const BoxEnclosure& a) {
  const Interval range = enclose(instruction, a.range);
  const double size = largest_in(range), nearest = least_in(a.range);
  switch (instruction.operation) {
    case Operation::negate: return combined(range, a.swing, 0, a);
    case Operation::abs: return with_kink(combined(range, a.swing, 0, a), a.range.low < 0 && a.range.high > 0);
    case Operation::floor: return with_jump(combined(range, range.width(), 0, a), true);
    case Operation::integer_power: return enclose_power(range, a, instruction.argument);
    case Operation::sqrt: return enclose_power(range, a, 0.5);
    case Operation::log:
    case Operation::log10: return combined(range, steepness_near_zero(a), steepness_near_zero(a), a);
    case Operation::exp:
      if (a.range.high < -least_exponent) return {range};
      [[fallthrough]];
    case Operation::sinh:
    case Operation::cosh: return combined(range, scaled_swing(a.swing, size), a.swing, a);
    case Operation::tanh:
    case Operation::erf:
      return nearest > least_exponent / 2 ? BoxEnclosure{range} : combined(range, a.swing, 2 * a.swing, a);
    case Operation::atan: return combined(range, a.swing / (1 + nearest * nearest), 2 * a.swing / (1 + nearest), a);
    case Operation::tan:
      return combined(range, scaled_swing(a.swing, 1 + size * size), scaled_swing(a.swing, 1 + size), a);
    case Operation::asin:
    case Operation::acos: return combined(range, range.width(), a.swing / std::max(1 - largest_in(a.range), 1e-30), a);
    default: return combined(range, a.swing, a.swing, a);
  }
}

BoxEnclosure enclose_extreme(const Interval& range, const BoxEnclosure& a, const BoxEnclosure& b, bool is_min) {
  if (a.range.high <= b.range.low) return is_min ? a : b;
  if (b.range.high <= a.range.low) return is_min ? b : a;
  return with_kink(combined(range, std::max(a.swing, b.swing), 0, a, b), true);
}

BoxEnclosure enclose_operator(Operation operation, const BoxEnclosure& a, const BoxEnclosure& b) {
  const Interval range = enclose(operation, a.range, b.range);
  const double size = largest_in(range);
  switch (operation) {
    case Operation::add:
    case Operation::subtract: return combined(range, a.swing + b.swing, 0, a, b);
    case Operation::multiply:
      return combined(range, scaled_swing(a.swing, largest_in(b.range)) + scaled_swing(b.swing, largest_in(a.range)), 0,
                      a, b);
    case Operation::divide:
      return combined(range, scaled_swing(a.swing + scaled_swing(b.swing, size), 1 / least_in(b.range)),
                      steepness_near_zero(b), a, b);
    case Operation::power: {
      if (b.swing == 0) return enclose_power(range, a, b.range.low);
      const double steepness = scaled_swing(steepness_near_zero(a), largest_in(b.range)) +
                               scaled_swing(b.swing, largest_in(enclose({Operation::log, 0, 0}, a.range)));
      return combined(range, scaled_swing(steepness, size), steepness, a, b);
    }
    case Operation::atan2:
      return with_jump(combined(range, range.width(), 2 * range.width(), a, b), range.width() > std::numbers::pi);
    case Operation::mod:
      return with_jump(combined(range, a.swing + b.swing, 0, a, b), cycles_of(a.range, b.range).width() > 0);
    case Operation::min:
    case Operation::max: return enclose_extreme(range, a, b, operation == Operation::min);
    default: return with_jump(combined(range, 1, 0, {}), true);
  }
}

BoxEnclosure enclose_table(const Instruction* table, const BoxEnclosure& a) {
  const auto at = [&](double x) {
    const double value = kernels::detail::interpolate_table(table + 1, table->argument, x);
    return Interval{value, value};
  };
  Interval range = hull(at(a.range.low), at(a.range.high));
  bool has_row = false;
  for (const Instruction* row = table + 1; row < table + 1 + 2 * table->argument; row += 2) {
    if (row->number <= a.range.low || row->number >= a.range.high) continue;
    range = hull(range, {row[1].number, row[1].number});
    has_row = true;
  }
  return with_kink(combined(range, range.width(), 0, a), has_row);
}

using BoxVariables = std::array<BoxEnclosure, kernels::variable_count + kernels::most_given_fields>;

BoxEnclosure enclose_code(const Instruction* code, const Instruction* end, const BoxVariables& variables);

/// Replaces the condition by the result, and returns the choice's last instruction.
const Instruction* enclose_choice(const Instruction* choice, BoxEnclosure& condition, const BoxVariables& variables) {
  const Instruction* skip = choice + choice->argument;
  const Instruction* last = skip + skip->argument;
  const Interval holds = enclose(Operation::not_equal, condition.range, {});
  if (holds.width() > 0) {
    const BoxEnclosure a = enclose_code(choice + 1, skip, variables), b = enclose_code(skip + 1, last + 1, variables);
    const Interval range = hull(a.range, b.range);
    condition = with_jump(combined(range, range.width(), 0, a, b), true);
  } else {
    condition = holds.low > 0 ? enclose_code(choice + 1, skip, variables) : enclose_code(skip + 1, last + 1, variables);
  }
  return last;
}

BoxEnclosure enclose_code(const Instruction* code, const Instruction* end, const BoxVariables& variables) {
  std::array<BoxEnclosure, kernels::expression_stack_size + 1> stack;
  BoxEnclosure* top = stack.data();
  for (; code < end; ++code) {
    const Operation operation = code->operation;
    if (operation >= Operation::add) {
      --top;
      *top = enclose_operator(operation, top[0], top[1]);
    } else if (operation >= Operation::negate) {
      *top = enclose_function(*code, *top);
    } else if (operation == Operation::table) {
      *top = enclose_table(code, *top);
      code += 2 * code->argument;
    } else if (operation == Operation::skip_if_false) {
      code = enclose_choice(code, *top, variables);
    } else {
      *++top = operation == Operation::push_variable ? variables[code->argument]
                                                     : BoxEnclosure{{code->number, code->number}};
    }
  }
  return *top;
}

}  // namespace

BoxEnclosure SpatialFormula::over(const BoundingBox& box) const {
  BoxVariables variables;
  for (int axis = 0; axis < 3; ++axis)
    variables[axis] = {{box.lower[axis], box.upper[axis]}, box.upper[axis] - box.lower[axis]};
  variables[kernels::variable_time].range = {time, time};
  variables[kernels::variable_temperature].range = {temperature, temperature};
  int next = kernels::variable_count;
  for (const auto& field : expression->given_fields()) {
    const double middle = field->values ? (field->values->least + field->values->most) / 2 : 1;
    variables[next++].range = {middle, middle};
  }
  const std::vector<Instruction>& code = expression->code();
  return enclose_code(code.data(), &code.back(), variables);
}

bool may_be_rough(const Expression& expression) {
  if (!expression.depends_on(kernels::variable_x) && !expression.depends_on(kernels::variable_y) &&
      !expression.depends_on(kernels::variable_z))
    return false;
  const std::vector<Instruction>& code = expression.code();
  for (std::size_t i = 0; i < code.size(); ++i) {
    const Operation operation = code[i].operation;
    const bool is_polynomial =
        operation <= Operation::push_variable || operation == Operation::negate ||
        (operation >= Operation::add && operation <= Operation::multiply) ||
        (operation == Operation::divide && code[i - 1].operation == Operation::push_number) ||
        (operation == Operation::integer_power && code[i].argument > 0 && code[i].argument <= highest_smooth_power);
    if (!is_polynomial) return true;
  }
  return false;
}

}  // namespace lobatto
