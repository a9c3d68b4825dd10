#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/point.h"
#include "expression/given_field.h"
#include "kernels/expression.h"

namespace lobatto {

using Parameters = std::map<std::string, double>;

/// A physical value of a case: a number, or a formula with its parameters folded in.
class Expression {
 public:
  explicit Expression(double number = 0, Place place = {}, std::string key = {});

  /// Throws an Error at `place`, naming `key`, if the text is not an expression, or is a constant that is not finite. A
  /// parameter that has a variable's name replaces that variable; so does one that has a given field's.
  static Expression parse(const std::string& text, const Parameters& parameters, Place place, std::string key,
                          const GivenFields& fields = {});

  static Expression of_field(std::shared_ptr<GivenField> field, Place place, std::string key);

  /// A piecewise linear function through rows of (variable, value), and constant beyond them. The variable must ascend.
  static Expression table(const std::vector<std::array<double, 2>>& rows, kernels::Variable variable, Place place,
                          std::string key);

  const Place& place() const { return place_; }
  /// What the case calls it, such as "conductivity".
  const std::string& key() const { return key_; }
  const std::vector<kernels::Instruction>& code() const { return code_; }

  /// The fields that it names, by their numbers in code().
  const GivenFields& given_fields() const { return fields_; }
  /// The code, with the fields numbered as in `fields`. Those that the list lacks are added to it.
  std::vector<kernels::Instruction> code_among(GivenFields& fields) const;
  /// Whether it names a field that has no values yet. It then evaluates to its stand-in everywhere, so that a later
  /// stage can be checked before the earlier ones are solved.
  bool awaits_fields() const;
  void set_stand_in(double value) { stand_in_ = value; }

  bool depends_on(kernels::Variable variable) const;
  /// A given field counts as varying.
  bool varies_in_space() const;
  bool is_constant() const;
  /// The rows of a table; empty for a formula.
  std::vector<std::array<double, 2>> rows() const;
  bool is_zero() const { return is_constant() && (*this)({}) == 0; }

  double operator()(const Point& at, double time = 0, double temperature = 0) const;
  /// The same, with each given field at the middle of its range: for estimates that must be quick.
  double roughly(const Point& at, double time = 0, double temperature = 0) const;
  /// The value, and the exact derivatives along x, y and z. Those of a given field are not known.
  double with_gradient(const Point& at, Point& gradient, double time = 0) const;

  Expression times(double factor) const;
  Expression at_least(double floor) const;
  Expression minus(double number) const;
  Expression times(kernels::Variable variable) const;
  Expression plus(const Expression& other) const;
  /// With `value` in the place of the variable.
  Expression with(kernels::Variable variable, const Expression& value) const;
  Expression with_temperature(const Expression& temperature) const {
    return with(kernels::variable_temperature, temperature);
  }
  /// The subexpression whose code is from `first` up to `end`.
  Expression part(int first, int end) const;

 private:
  void require_shallow(const Expression& inserted) const;
  template <class ValueOf>
  double with_fields(const Point& at, double time, double temperature, const ValueOf& value_of) const;
  /// The expression operation(*this, operand).
  Expression followed_by(const kernels::Instruction& operand, kernels::Operation operation) const;

  std::vector<kernels::Instruction> code_;
  GivenFields fields_;
  double stand_in_ = 1;
  Place place_;
  std::string key_;
};

bool all_constant(std::span<const Expression> expressions);

}  // namespace lobatto
