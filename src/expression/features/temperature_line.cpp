#include "expression/features/temperature_line.h"

#include <cmath>
#include <vector>

namespace lobatto {
namespace {

using kernels::Operation;

TemperatureLine scaled(const TemperatureLine& line, double factor) {
  return {line.value * factor, line.slope * factor, line.origin};
}

TemperatureLine shifted(const TemperatureLine& line, double shift) {
  const bool is_bare = line.value == 0 && std::abs(line.slope) == 1 && line.origin == 0;
  return is_bare ? TemperatureLine{0, line.slope, -line.slope * shift}
                 : TemperatureLine{line.value + shift, line.slope, line.origin};
}

std::optional<TemperatureLine> combined(Operation operation, const TemperatureLine& a, const TemperatureLine& b) {
  if (a.slope != 0 && b.slope != 0) return std::nullopt;
  const bool is_left = b.slope == 0;
  switch (operation) {
    case Operation::add: return is_left ? shifted(a, b.value) : shifted(b, a.value);
    case Operation::subtract: return is_left ? shifted(a, -b.value) : shifted(scaled(b, -1), a.value);
    case Operation::multiply: return is_left ? scaled(a, b.value) : scaled(b, a.value);
    case Operation::divide:
      return is_left ? std::optional<TemperatureLine>({a.value / b.value, a.slope / b.value, a.origin}) : std::nullopt;
    default: return std::nullopt;
  }
}

}  // namespace

std::optional<TemperatureLine> line_of(const Expression& expression) {
  if (expression.is_constant()) return TemperatureLine{expression({})};
  std::vector<TemperatureLine> stack;
  for (const auto& [operation, argument, number] : expression.code()) {
    if (operation == Operation::push_number) {
      stack.push_back({number});
    } else if (operation == Operation::push_variable && argument == kernels::variable_temperature) {
      stack.push_back({0, 1});
    } else if (operation == Operation::negate) {
      stack.back() = scaled(stack.back(), -1);
    } else if (operation >= Operation::add) {
      const std::optional<TemperatureLine> line = combined(operation, stack[stack.size() - 2], stack.back());
      if (!line || !std::isfinite(line->value) || !std::isnormal(line->slope)) return std::nullopt;
      stack.pop_back();
      stack.back() = *line;
    } else if (operation != Operation::finish) {
      return std::nullopt;
    }
  }
  return stack.back();
}

}  // namespace lobatto
