#include "expression/parser.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>
#include <span>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "expression/code.h"
#include "expression/tokens.h"

namespace lobatto {
namespace {

using kernels::Operation;

constexpr int deepest_nesting = 200;

struct Spelling {
  std::string_view text;
  Operation operation;
};

constexpr Spelling functions[] = {
    {"sin", Operation::sin},     {"cos", Operation::cos},   {"tan", Operation::tan},     {"asin", Operation::asin},
    {"acos", Operation::acos},   {"atan", Operation::atan}, {"atan2", Operation::atan2}, {"sinh", Operation::sinh},
    {"cosh", Operation::cosh},   {"tanh", Operation::tanh}, {"exp", Operation::exp},     {"log", Operation::log},
    {"log10", Operation::log10}, {"sqrt", Operation::sqrt}, {"abs", Operation::abs},     {"min", Operation::min},
    {"max", Operation::max},     {"erf", Operation::erf},   {"floor", Operation::floor}, {"mod", Operation::mod}};
constexpr Spelling comparisons[] = {{"<", Operation::less},    {"<=", Operation::less_or_equal},
                                    {">", Operation::greater}, {">=", Operation::greater_or_equal},
                                    {"==", Operation::equal},  {"!=", Operation::not_equal}};
constexpr Spelling sums[] = {{"+", Operation::add}, {"-", Operation::subtract}};
constexpr Spelling products[] = {{"*", Operation::multiply}, {"/", Operation::divide}};

/// In the order of kernels::Variable.
constexpr std::array<std::string_view, kernels::variable_count> variables{"x", "y", "z", "t", "T"};

const Spelling* spelling_of(const Token& token, std::span<const Spelling> spellings) {
  for (const Spelling& spelling : spellings)
    if (spelling.text == token.text) return &spelling;
  return nullptr;
}

/// What to write in place of a symbol from another language.
std::string_view advice_on(std::string_view symbol) {
  if (symbol == "**") return "Write a power as a^b.";
  if (symbol == "=") return "Compare with ==.";
  if (symbol == "&&" || symbol == "&" || symbol == "and") return "For both of two conditions, write (a < b) * (c < d).";
  if (symbol == "||" || symbol == "|" || symbol == "or")
    return "For either of two conditions, write max(a < b, c < d).";
  return {};
}

/// Recursive descent: each rule's function reads as much as it can, from the loosest binding to the tightest.
class Parser {
 public:
  Parser(std::string_view text, const Parameters& parameters, const GivenFields& fields, const Place& place,
         std::string_view key)
      : text_(text), tokens_(tokenize(text)), parameters_(parameters), fields_(fields), place_(place), key_(key) {}

  Code whole() {
    Code code = choice();
    if (next().kind != Token::Kind::end) fail_to_find("an operator");
    if (code.depth() > kernels::expression_stack_size)
      fail(tokens_.front(),
           fmt::format("the expression keeps {} partial results at once, and the limit is {}", code.depth(),
                       kernels::expression_stack_size),
           "Rearrange it with fewer nested brackets.");
    return code;
  }

 private:
  Code choice() {
    Code condition = comparison();
    if (!accept("?")) return condition;
    Code if_true = nested(&Parser::choice);
    expect(":");
    return Code::choice(std::move(condition), std::move(if_true), nested(&Parser::choice));
  }

  Code comparison() {
    Code left = sum();
    const Spelling* spelling = accept(comparisons);
    if (spelling == nullptr) return left;
    Code right = sum();
    if (spelling_of(next(), comparisons) != nullptr)
      fail(next(), "comparisons cannot be chained", "For a < x < b, write (a < x) * (x < b).");
    return Code::binary(spelling->operation, std::move(left), std::move(right));
  }

  Code sum() { return from_the_left(sums, &Parser::product); }
  Code product() { return from_the_left(products, &Parser::signed_power); }

  Code signed_power() {
    if (accept("-")) return Code::unary(Operation::negate, nested(&Parser::signed_power));
    if (accept("+")) return nested(&Parser::signed_power);
    Code base = operand();
    if (!accept("^")) return base;
    return Code::binary(Operation::power, std::move(base), nested(&Parser::signed_power));
  }

  Code operand() {
    if (next().kind == Token::Kind::number) return number(take());
    if (next().kind == Token::Kind::name) {
      const Token& name = take();
      return accept("(") ? call(name) : named_value(name);
    }
    if (!accept("(")) fail_to_find("a number, a name or '('");
    Code code = nested(&Parser::choice);
    expect(")");
    return code;
  }

  Code number(const Token& token) const {
    const std::optional<double> value = parse_number(token.text);
    if (!value) fail(token, in_quotes(token.text) + " is out of range", "Keep numbers between 1e-308 and 1e308.");
    return Code::number(*value);
  }

  Code named_value(const Token& name) const {
    if (const auto found = parameters_.find(std::string(name.text)); found != parameters_.end())
      return Code::number(found->second);
    if (name.text == "pi") return Code::number(std::numbers::pi);
    if (const auto* found = std::find(variables.begin(), variables.end(), name.text); found != variables.end())
      return Code::variable(static_cast<int>(found - variables.begin()));
    for (int number = 0; number < std::ssize(fields_); ++number)
      if (fields_[number]->name == name.text) return Code::variable(kernels::variable_count + number);
    if (spelling_of(name, functions) != nullptr)
      fail(name, in_quotes(name.text) + " is a function", fmt::format("Write {}(...).", name.text));
    std::vector<std::string> known = reserved_names();
    for (const auto& parameter : parameters_) known.push_back(parameter.first);
    for (const auto& field : fields_) known.push_back(field->name);
    fail(name, "unknown name " + in_quotes(name.text),
         fmt::format("{}Use x, y, z, t, pi, {}or a name that is defined under `parameters`.",
                     did_you_mean(name.text, known), fields_.empty() ? "" : "a scalar field of an earlier stage, "));
  }

  Code call(const Token& name) {
    const Spelling* function = spelling_of(name, functions);
    if (function == nullptr)
      fail(name, "unknown function " + in_quotes(name.text),
           did_you_mean(name.text, function_names()) +
               "Write a product with *, or use one of: " + listed(function_names()) + ".");
    const Operation operation = function->operation;
    Code code = nested(&Parser::choice);
    int count = 1;
    const bool is_unary = operation < Operation::add;
    const bool takes_many = operation == Operation::min || operation == Operation::max;
    for (; !is_unary && accept(","); ++count) code = Code::binary(operation, std::move(code), nested(&Parser::choice));
    if (is_unary ? next().text == "," : count < 2 || (count > 2 && !takes_many))
      fail(name, fmt::format("{} has the wrong number of arguments", name.text),
           fmt::format("Write {}({}), with a point in decimals.", name.text, is_unary ? "a" : "a, b"));
    expect(")");
    return is_unary ? Code::unary(operation, std::move(code)) : code;
  }

  Code from_the_left(std::span<const Spelling> operators, Code (Parser::*rule)()) {
    Code code = (this->*rule)();
    while (const Spelling* spelling = accept(operators))
      code = Code::binary(spelling->operation, std::move(code), (this->*rule)());
    return code;
  }

  /// Calls a rule, and limits the depth of recursion. Every recursive call goes through here.
  Code nested(Code (Parser::*rule)()) {
    if (++nesting_ > deepest_nesting)
      fail(next(), fmt::format("the expression is nested more than {} deep", deepest_nesting), "Simplify it.");
    Code code = (this->*rule)();
    --nesting_;
    return code;
  }

  const Token& next() const { return tokens_[position_]; }
  const Token& take() { return tokens_[position_++]; }

  bool accept(std::string_view symbol) {
    const bool found = next().text == symbol;
    if (found) ++position_;
    return found;
  }

  const Spelling* accept(std::span<const Spelling> spellings) {
    const Spelling* spelling = spelling_of(next(), spellings);
    if (spelling != nullptr) ++position_;
    return spelling;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) fail_to_find(in_quotes(symbol));
  }

  bool at_decimal_comma() const {
    return next().text == "," && position_ > 0 && tokens_[position_ - 1].kind == Token::Kind::number &&
           tokens_[position_ + 1].kind == Token::Kind::number &&
           tokens_[position_ + 1].text.data() == next().text.data() + 1;
  }

  [[noreturn]] void fail_to_find(std::string_view wanted) const {
    const Token& token = next();
    if (at_decimal_comma())
      fail(token, "a number has a decimal comma", "Write decimals with a point, and thousands with no separator.");
    if (token.kind == Token::Kind::end)
      fail(token, fmt::format("expected {}, but the expression ends", wanted), "Complete it.");
    std::string_view advice = advice_on(token.text);
    if (advice.empty())
      advice = token.kind != Token::Kind::symbol || token.text == "("
                   ? "Write a product with *, and a number without its unit or spaces."
                   : "Expressions have + - * / ^, comparisons, a ? b : c, and round brackets in pairs.";
    fail(token, fmt::format("expected {}, but found {}", wanted, in_quotes(token.text)), advice);
  }

  [[noreturn]] void fail(const Token& token, std::string_view cause, std::string_view remedy) const {
    throw input_error(place_, fmt::format("in {}, {}", key_, cause),
                      pointing_at(text_, token.text.data() - text_.data()).append(remedy));
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  const Parameters& parameters_;
  const GivenFields& fields_;
  const Place& place_;
  std::string_view key_;
  std::size_t position_ = 0;
  int nesting_ = 0;
};

}  // namespace

std::vector<kernels::Instruction> compile_expression(std::string_view text, const Parameters& parameters,
                                                     const GivenFields& fields, const Place& place,
                                                     std::string_view key) {
  return Parser(text, parameters, fields, place, key).whole().finished();
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Spelling& function : functions) names.emplace_back(function.text);
  return names;
}

std::vector<std::string> reserved_names() {
  std::vector<std::string> names(variables.begin(), variables.end());
  names.emplace_back("pi");
  for (const Spelling& function : functions)
    if (function.operation != Operation::floor && function.operation != Operation::mod)
      names.emplace_back(function.text);
  return names;
}

}  // namespace lobatto
