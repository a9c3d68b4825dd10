#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/point.h"
#include "kernels/expression.h"

namespace lobatto {

using Parameters = std::map<std::string, double>;

/// A physical value of a case: a number, or a formula with its parameters folded in.
class Expression {
 public:
  explicit Expression(double number = 0, Place place = {}, std::string key = {});

  /// Throws an Error at `place`, naming `key`, if the text is not an expression, or is a constant that is not finite. A
  /// parameter that has a variable's name replaces that variable.
  static Expression parse(const std::string& text, const Parameters& parameters, Place place, std::string key);

  /// A piecewise linear function through rows of (variable, value), and constant beyond them. The variable must ascend.
  static Expression table(const std::vector<std::array<double, 2>>& rows, kernels::Variable variable, Place place,
                          std::string key);

  const Place& place() const { return place_; }
  /// What the case calls it, such as "conductivity".
  const std::string& key() const { return key_; }
  const std::vector<kernels::Instruction>& code() const { return code_; }

  bool depends_on(kernels::Variable variable) const;
  bool varies_in_space() const;
  bool is_constant() const;
  /// The rows of a table; empty for a formula.
  std::vector<std::array<double, 2>> rows() const;
  bool is_zero() const { return is_constant() && (*this)({}) == 0; }

  double operator()(const Point& at, double time = 0, double temperature = 0) const;
  /// The value, and the exact derivatives along x, y and z.
  double with_gradient(const Point& at, Point& gradient, double time = 0) const;

  Expression times(double factor) const;
  Expression at_least(double floor) const;
  Expression minus(double number) const;
  Expression times(kernels::Variable variable) const;
  /// The subexpression whose code is from `first` up to `end`.
  Expression part(int first, int end) const;

 private:
  /// The expression operation(*this, operand).
  Expression followed_by(const kernels::Instruction& operand, kernels::Operation operation) const;

  std::vector<kernels::Instruction> code_;
  Place place_;
  std::string key_;
};

bool all_constant(std::span<const Expression> expressions);

}  // namespace lobatto
