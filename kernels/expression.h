// Users' expressions reach kernels as data, never as text: a postfix program that evaluate() runs.
#pragma once

#include "kernels/base.h"
#include "kernels/dual.h"

#ifdef LOBATTO_GPU
#define LOBATTO_CALLED __device__ __attribute__((noinline))
#else
#define LOBATTO_CALLED __attribute__((noinline, flatten))
#endif

namespace lobatto::kernels {

/// Indices into the variables of evaluate().
enum Variable { variable_x, variable_y, variable_z, variable_time, variable_temperature, variable_count };

/// An expression may also name fields that were solved for earlier. Their values follow the variables.
constexpr int most_given_fields = 4;

/// The most values that a program may hold at once. The parser refuses an expression that needs more.
constexpr int expression_stack_size = 16;

enum class Operation {
  constant,  ///< a whole program: its value is `number`
  finish,
  push_number,
  push_variable,  ///< `argument` is a Variable, or variable_count plus the number of a given field
  skip,           ///< over `argument` instructions
  skip_if_false,  ///< pops its condition
  table,          ///< interpolates at the top value, in the `argument` pairs of numbers that follow
  // These replace the top value.
  negate,
  integer_power,  ///< to `argument`
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  exp,
  log,
  log10,
  sqrt,
  abs,
  erf,
  floor,
  // These, from `add` on, replace the top two.
  add,
  subtract,
  multiply,
  divide,
  power,
  atan2,
  mod,
  min,
  max,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
  equal,
  not_equal
};

struct Instruction {
  Operation operation;
  int argument;
  double number;
};

namespace detail {

template <class T>
LOBATTO_HD bool is_nan(const T& number) {
  return value_of(number) != value_of(number);
}

template <class T>
LOBATTO_HD T integer_power(T base, int exponent) {
  T product = T(1.0);
  for (int left = exponent < 0 ? -exponent : exponent; left != 0; left /= 2) {
    if (left % 2 != 0) product = product * base;
    base = base * base;
  }
  return exponent < 0 ? T(1.0) / product : product;
}

/// a - b floor(a / b). It has the sign of b, even where the quotient is rounded up to a whole number.
template <class T>
LOBATTO_HD T modulo(const T& a, const T& b) {
  const T rest = a - b * T(::floor(value_of(a) / value_of(b)));
  return (value_of(rest) < 0) != (value_of(b) < 0) ? rest - T(value_of(rest)) : rest;
}

/// Kept out of the interpreter's loop, where the compiler would hold every function's coefficients in registers.
template <class T>
LOBATTO_CALLED T library_function(Operation operation, T a, T b) {
  using ::log;  // rather than the namespace lobatto::log
  switch (operation) {
    case Operation::power: return pow(a, b);
    case Operation::atan2: return atan2(a, b);
    case Operation::sin: return sin(a);
    case Operation::cos: return cos(a);
    case Operation::tan: return tan(a);
    case Operation::asin: return asin(a);
    case Operation::acos: return acos(a);
    case Operation::atan: return atan(a);
    case Operation::sinh: return sinh(a);
    case Operation::cosh: return cosh(a);
    case Operation::tanh: return tanh(a);
    case Operation::exp: return exp(a);
    case Operation::log: return log(a);
    case Operation::log10: return log10(a);
    case Operation::sqrt: return sqrt(a);
    case Operation::abs: return fabs(a);
    case Operation::floor: return T(::floor(value_of(a)));
    case Operation::mod: return modulo(a, b);
    default: return erf(a);
  }
}

template <class T>
LOBATTO_HD T unary_operation(const Instruction& instruction, const T& a) {
  if (instruction.operation == Operation::negate) return -a;
  if (instruction.operation == Operation::integer_power) return integer_power(a, instruction.argument);
  return library_function(instruction.operation, a, a);
}

LOBATTO_HD bool comparison_holds(Operation operation, double a, double b) {
  switch (operation) {
    case Operation::less: return a < b;
    case Operation::less_or_equal: return a <= b;
    case Operation::greater: return a > b;
    case Operation::greater_or_equal: return a >= b;
    case Operation::equal: return a == b;
    default: return a != b;
  }
}

template <class T>
LOBATTO_HD T binary_operation(Operation operation, const T& a, const T& b) {
  // A comparison, min or max must not turn a NaN into a plausible number.
  if (operation == Operation::add || is_nan(a) || is_nan(b)) return a + b;
  switch (operation) {
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::divide: return a / b;
    case Operation::power:
    case Operation::atan2:
    case Operation::mod: return library_function(operation, a, b);
    case Operation::min: return value_of(b) < value_of(a) ? b : a;
    case Operation::max: return value_of(b) > value_of(a) ? b : a;
    default: return T(comparison_holds(operation, value_of(a), value_of(b)) ? 1.0 : 0.0);
  }
}

/// Linear between the `count` pairs in `rows`, and constant beyond them.
template <class T>
LOBATTO_HD T interpolate_table(const Instruction* rows, int count, const T& at) {
  if (is_nan(at)) return at;
  const Instruction* last = rows + 2 * (count - 1);
  if (value_of(at) < rows[0].number) return T(rows[1].number);
  if (value_of(at) >= last[0].number) return T(last[1].number);
  for (int span = count - 1; span > 1; span -= span / 2)
    if (rows[2 * (span / 2)].number <= value_of(at)) rows += 2 * (span / 2);
  const double slope = (rows[3].number - rows[1].number) / (rows[2].number - rows[0].number);
  return T(rows[1].number) + T(slope) * (at - T(rows[0].number));
}

/// Not inlined, since a law may evaluate many expressions.
template <class T>
LOBATTO_CALLED T interpret(const Instruction* code, const T* variables) {
  T below[expression_stack_size];
  int count = 0;
  T top = T(0.0);
  for (; code->operation != Operation::finish; ++code) {
    const Operation operation = code->operation;
    if (operation >= Operation::add) {
      top = binary_operation(operation, below[--count], top);
    } else if (operation >= Operation::negate) {
      top = unary_operation(*code, top);
    } else if (operation == Operation::table) {
      top = interpolate_table(code + 1, code->argument, top);
      code += 2 * code->argument;
    } else if (operation == Operation::skip) {
      code += code->argument;
    } else if (operation == Operation::skip_if_false) {
      if (is_nan(top)) break;
      if (value_of(top) == 0) code += code->argument;
      top = below[--count];
    } else {
      below[count++] = top;
      top = operation == Operation::push_number ? T(code->number) : variables[code->argument];
    }
  }
  return top;
}

}  // namespace detail

/// Runs the program that starts at `code`; its last instruction ends it. T is double or a Dual.
template <class T, int count>
LOBATTO_HD T evaluate(const Instruction* code, const T (&variables)[count]) {
  static_assert(count >= variable_count);
  return code->operation == Operation::constant ? T(code->number) : detail::interpret(code, variables);
}

}  // namespace lobatto::kernels
