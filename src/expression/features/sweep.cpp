#include "expression/features/sweep.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

namespace lobatto {
namespace {

using kernels::Operation;

/// Beyond this exponent, 1 is negligible beside an exponential, or the exponential beside 1.
constexpr double exponent_limit = 40;

/// Which smooth piece of a piecewise operation its arguments select over an interval.
struct Piece {
  static constexpr double several = 0.5;

  double number = 0;  ///< a whole number, or `several`
  Smoothness border = Smoothness::smooth;
};

Piece side_of_zero(const Interval& a, Smoothness border) {
  return {a.low < 0 && a.high >= 0 ? Piece::several : a.low < 0 ? 1 : 0, border};
}

Piece numbered(double low, double high, Smoothness border) { return {low < high ? Piece::several : low, border}; }

/// How far a function's argument moves, within the range where the function has not levelled off.
double movement(const Interval& a, double limit) {
  return std::clamp(a.high, -limit, limit) - std::clamp(a.low, -limit, limit);
}

/// How many times the denominator's magnitude doubles over its interval; 0 if the quotient is negligible throughout.
double doublings(const Interval& denominator) {
  const Interval sizes = enclose({Operation::abs, 0, 0}, denominator);
  return sizes.low > std::exp(exponent_limit) ? 0 : std::log2(sizes.high / sizes.low);
}

/// The rows of a table that do not lie above `at`.
double rows_up_to(const kernels::Instruction* table, double at) {
  int low = 0;
  for (int high = table->argument; low < high;) {
    const int middle = (low + high) / 2;
    table[1 + 2 * middle].number <= at ? low = middle + 1 : high = middle;
  }
  return low;
}

}  // namespace

/// The range of a variable or a given field.
static Interval range_of(int variable, const VariableRanges& ranges, const Expression& expression) {
  if (variable < kernels::variable_count) return ranges[variable];
  const auto& values = expression.given_fields()[variable - kernels::variable_count]->values;
  return values ? Interval{values->least, values->most} : Interval{1, 1};
}

/// Evaluates the expression over one interval by interval arithmetic, and records each node's piece and steepness.
class Sweep::Enclosure {
 public:
  Enclosure(const Sweep& sweep, double from, double to)
      : pieces(sweep.nodes_.size()),
        sweep_(sweep),
        ranges_(sweep.ranges_),
        values_(sweep.nodes_.size()),
        movements_(sweep.nodes_.size()) {
    ranges_[sweep.variable_] = {from, to};
    for (std::size_t index = 0; index < values_.size(); ++index) values_[index] = evaluate(index);
    find_steepness();
  }

  std::vector<Piece> pieces;
  bool is_steep = false;

 private:
  Interval evaluate(std::size_t index) {
    const Node& node = sweep_.nodes_[index];
    const Operation operation = node.instruction.operation;
    if (operation == Operation::push_variable) return range_of(node.instruction.argument, ranges_, sweep_.expression_);
    if (node.arguments.empty()) return {node.instruction.number, node.instruction.number};
    const Interval& a = values_[node.arguments[0]];
    if (operation == Operation::table) return of_table(index, a);
    if (operation == Operation::skip_if_false) return of_choice(index, a);
    if (node.arguments.size() == 1) {
      inspect_function(index, node.instruction, a);
      return enclose(node.instruction, a);
    }
    const Interval& b = values_[node.arguments[1]];
    const Interval result = enclose(operation, a, b);
    inspect_operator(index, a, b, result);
    return result;
  }

  /// The bounds are valid only within one segment of the table. That is enough, since no other node uses them.
  Interval of_table(std::size_t index, const Interval& a) {
    const Node& node = sweep_.nodes_[index];
    const kernels::Instruction* table = &sweep_.expression_.code()[node.end - 1 - 2 * node.instruction.argument];
    pieces[index] = numbered(rows_up_to(table, a.low), rows_up_to(table, a.high), Smoothness::kink);
    const auto at = [&](double x) {
      const double value = kernels::detail::interpolate_table(table + 1, table->argument, x);
      return Interval{value, value};
    };
    return hull(at(a.low), at(a.high));
  }

  Interval of_choice(std::size_t index, const Interval& condition) {
    const std::vector<int>& arguments = sweep_.nodes_[index].arguments;
    const Interval holds = enclose(Operation::not_equal, condition, {});
    pieces[index] = numbered(holds.low, holds.high, Smoothness::jump);
    if (holds.width() > 0) return hull(values_[arguments[1]], values_[arguments[2]]);
    return values_[arguments[holds.low > 0 ? 1 : 2]];
  }

  /// For a function that is flat where its argument is below -`limit` and, with `levels_off_above`, above `limit`.
  void inspect_transition(std::size_t index, const Interval& a, double limit, bool levels_off_above) {
    movements_[index] = movement(a, limit);
    if (!sweep_.nodes_[index].has_others) return;
    const bool is_above = levels_off_above && a.low > limit;
    pieces[index] = {a.high < -limit ? 0 : is_above ? 1 : Piece::several, Smoothness::kink};
  }

  void inspect_denominator(std::size_t index, const Interval& denominator, double power) {
    pieces[index] = side_of_zero(denominator, Smoothness::jump);
    movements_[index] = doublings(denominator) * power;
  }

  void inspect_function(std::size_t index, const kernels::Instruction& instruction, const Interval& a) {
    using std::numbers::pi;
    switch (instruction.operation) {
      case Operation::tan:
        pieces[index] = numbered(std::floor(a.low / pi - 0.5), std::floor(a.high / pi - 0.5), Smoothness::jump);
        [[fallthrough]];
      case Operation::sin:
      case Operation::cos: movements_[index] = a.width(); return;
      case Operation::exp: return inspect_transition(index, a, exponent_limit, false);
      case Operation::sinh:
      case Operation::cosh:
      case Operation::tanh: return inspect_transition(index, a, exponent_limit / 2, true);
      case Operation::erf: return inspect_transition(index, a, std::sqrt(exponent_limit), true);
      case Operation::atan: movements_[index] = movement({std::asinh(a.low), std::asinh(a.high)}, 30); return;
      case Operation::abs: pieces[index] = side_of_zero(a, Smoothness::kink); return;
      case Operation::floor: pieces[index] = numbered(std::floor(a.low), std::floor(a.high), Smoothness::jump); return;
      case Operation::integer_power:
        if (instruction.argument < 0) inspect_denominator(index, a, -instruction.argument);
        return;
      default: return;
    }
  }

  void inspect_operator(std::size_t index, const Interval& a, const Interval& b, const Interval& result) {
    const Node& node = sweep_.nodes_[index];
    const Operation operation = node.instruction.operation;
    if (operation >= Operation::less) {
      pieces[index] = numbered(result.low, result.high, Smoothness::jump);
    } else if (operation == Operation::min || operation == Operation::max) {
      pieces[index] = side_of_zero(enclose(Operation::subtract, a, b), Smoothness::kink);
    } else if (operation == Operation::mod) {
      const Interval cycles = cycles_of(a, b);
      pieces[index] = numbered(cycles.low, cycles.high, Smoothness::jump);
    } else if (operation == Operation::divide) {
      inspect_denominator(index, b, 1);
    } else if (operation == Operation::atan2) {
      if (b.low <= 0) pieces[index] = side_of_zero(a, Smoothness::jump);
      movements_[index] = 2 * result.width();
    } else if (operation == Operation::power && sweep_.nodes_[node.arguments[1]].has_variable) {
      inspect_transition(index, enclose({Operation::log, 0, 0}, result), exponent_limit, false);
    } else if (operation == Operation::power && b.high < 0) {
      inspect_denominator(index, a, -b.low);
    }
  }

  /// The n-th power of a wave is a pulse that is narrower by the square root of n.
  double sharpening(const Node& node) const {
    if (node.instruction.operation == Operation::integer_power) return std::sqrt(std::abs(node.instruction.argument));
    if (node.instruction.operation != Operation::power) return 1;
    const Interval& exponent = values_[node.arguments[1]];
    return exponent.width() == 0 ? std::sqrt(std::max(1.0, std::abs(exponent.low))) : 1;
  }

  /// Sets `is_steep`, working from the root down. Also clears the pieces of the branches that are not taken.
  void find_steepness() {
    std::vector<double> weights(values_.size());
    weights.back() = 1;
    for (std::size_t index = weights.size(); index-- > 0;) {
      const Node& node = sweep_.nodes_[index];
      if (weights[index] == 0 || !node.has_variable || std::isnan(pieces[index].number)) pieces[index] = {};
      if (weights[index] == 0) continue;
      is_steep = is_steep || (!node.has_others && weights[index] * movements_[index] > 1);
      for (const int argument : node.arguments) weights[argument] = weights[index] * sharpening(node);
      if (node.instruction.operation != Operation::skip_if_false) continue;
      const Interval holds = enclose(Operation::not_equal, values_[node.arguments[0]], {});
      if (holds.width() == 0) weights[node.arguments[holds.low > 0 ? 2 : 1]] = 0;
    }
  }

  const Sweep& sweep_;
  VariableRanges ranges_;
  std::vector<Interval> values_;
  std::vector<double> movements_;  ///< how far each node's argument moves, relative to the scale of its function
};

struct Sweep::Walk {
  const std::function<bool(const Panel&)>& visit;
  double length;
  /// The number of halvings, since the last feature, of intervals whose ends showed no sign of one. Where bounds stay
  /// loose, as for t - t, halving would never end. So the larger this count, the wider an interval is taken as smooth.
  int guesses = 0;
  /// While an interval is halved only because it may hide a feature, its smooth parts are merged again into `joined`.
  bool joins = false;
  std::optional<Panel> joined = std::nullopt;

  bool add(const Panel& panel) {
    if (!joins || panel.smoothness != Smoothness::smooth) return flush() && visit(panel);
    joined = {joined ? joined->from : panel.from, panel.to};
    return true;
  }
  bool flush() {
    const std::optional<Panel> panel = std::exchange(joined, std::nullopt);
    return !panel || visit(*panel);
  }
};

Sweep::Sweep(const Expression& expression, kernels::Variable variable, const VariableRanges& ranges)
    : expression_(expression), variable_(variable), ranges_(ranges) {
  add_nodes(0, std::max(1, static_cast<int>(expression.code().size()) - 1));
}

int Sweep::add_nodes(int first, int end) {
  const std::vector<kernels::Instruction>& code = expression_.code();
  std::vector<int> stack;
  for (int next = first; next < end;) {
    Node node{code[next], {}, next, next + 1};
    const Operation operation = node.instruction.operation;
    const int popped = operation >= Operation::add ? 2 : operation >= Operation::skip_if_false ? 1 : 0;
    node.arguments.assign(stack.end() - popped, stack.end());
    stack.resize(stack.size() - popped);
    if (operation == Operation::table) node.end += 2 * node.instruction.argument;
    if (operation == Operation::skip_if_false) {
      const int otherwise = node.end + node.instruction.argument;
      node.end = otherwise + code[otherwise - 1].argument;
      node.arguments.push_back(add_nodes(next + 1, otherwise - 1));
      node.arguments.push_back(add_nodes(otherwise, node.end));
    }
    if (operation == Operation::push_variable) {
      node.has_variable = node.instruction.argument == variable_;
      node.has_others = !node.has_variable && range_of(node.instruction.argument, ranges_, expression_).width() > 0;
    }
    for (const int argument : node.arguments) {
      node.first = std::min(node.first, nodes_[argument].first);
      node.has_variable = node.has_variable || nodes_[argument].has_variable;
      node.has_others = node.has_others || nodes_[argument].has_others;
    }
    next = node.end;
    stack.push_back(static_cast<int>(nodes_.size()));
    nodes_.push_back(std::move(node));
  }
  return stack.back();
}

void Sweep::walk(double from, double to, const std::function<bool(const Panel&)>& visit) const {
  Walk walk{visit, to - from};
  halve(from, to, walk);
}

bool Sweep::halve(double from, double to, Walk& walk) const {
  const Enclosure whole(*this, from, to);
  const auto is_open = [](const Piece& piece) { return piece.number == Piece::several; };
  Panel found{from, to};
  bool may_hide = false;
  if (std::any_of(whole.pieces.begin(), whole.pieces.end(), is_open)) {
    const Enclosure start(*this, from, from), end(*this, to, to);
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!is_open(whole.pieces[i]) || (is_open(start.pieces[i]) && is_open(end.pieces[i]))) continue;
      may_hide = true;
      if (start.pieces[i].number == end.pieces[i].number) continue;
      found.smoothness = std::max(found.smoothness, whole.pieces[i].border);
      found.is_limit = found.is_limit || is_open(start.pieces[i]) || is_open(end.pieces[i]);
    }
  }

  const bool has_feature = found.smoothness != Smoothness::smooth;
  double narrowest = std::max(4e-16 * std::max(std::abs(from), std::abs(to)), 1e-24 * walk.length);
  if (may_hide && !has_feature)
    narrowest = std::max(narrowest, std::ldexp(walk.length, std::min(++walk.guesses / 64 - 60, -9)));
  if (to - from <= narrowest || !(may_hide || whole.is_steep)) {
    if (has_feature) walk.guesses = 0;
    return walk.add(found);
  }
  const double middle = from / 2 + to / 2;
  const bool starts_joining = !walk.joins && !has_feature && !whole.is_steep;
  if (starts_joining) walk.joins = true;
  const bool goes_on = halve(from, middle, walk) && halve(middle, to, walk);
  if (!starts_joining) return goes_on;
  walk.joins = false;
  return goes_on && walk.flush();
}

double Sweep::value(double at) const {
  double variables[kernels::variable_count + kernels::most_given_fields];
  for (int i = 0; i < kernels::variable_count + std::ssize(expression_.given_fields()); ++i)
    variables[i] = i == variable_ ? at : range_of(i, ranges_, expression_).middle();
  return kernels::evaluate(expression_.code().data(), variables);
}

bool Sweep::is_flat(const Panel& panel) const {
  const auto at = [&](double part) { return value(std::lerp(panel.from, panel.to, part)); };
  const double middle = at(0.5);
  return at(0.1) == middle && at(0.9) == middle;
}

std::vector<Sweep> Sweep::univariate_parts() const {
  VariableRanges middles;
  for (std::size_t i = 0; i < middles.size(); ++i) middles[i] = {ranges_[i].middle(), ranges_[i].middle()};
  std::vector<Sweep> parts{{expression_, variable_, middles}};
  for (const Node& node : nodes_)
    for (const int argument : node.arguments) {
      const Node& part = nodes_[argument];
      if (node.has_others && part.has_variable && !part.has_others && !part.arguments.empty())
        parts.emplace_back(expression_.part(part.first, part.end), variable_, middles);
    }
  return parts;
}

}  // namespace lobatto
