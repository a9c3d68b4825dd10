#include "input/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/log.h"
#include "base/suggest.h"
#include "base/text.h"
#include "expression/parser.h"
#include "expression/tokens.h"

namespace lobatto {
namespace {

using Indices = std::vector<std::size_t>;

void check_name(const Value& parameter) {
  if (!is_name(parameter.key))
    throw input_error(parameter.place, fmt::format("{} cannot name a parameter", in_quotes(parameter.key)),
                      "Use the letters a to z and A to Z, digits and '_', with no digit first.");
  static const std::vector<std::string> reserved = reserved_names();
  if (std::find(reserved.begin(), reserved.end(), parameter.key) != reserved.end())
    throw input_error(parameter.place, fmt::format("{} already has a meaning in expressions", in_quotes(parameter.key)),
                      fmt::format("Give the parameter a name other than {}.", one_of(reserved)));
}

/// For each parameter, those that it uses.
std::vector<Indices> uses_of(const std::vector<Value>& parameters) {
  std::map<std::string_view, std::size_t> index_of;
  for (std::size_t i = 0; i < parameters.size(); ++i) index_of[parameters[i].key] = i;
  std::vector<Indices> uses(parameters.size());
  for (std::size_t i = 0; i < parameters.size(); ++i)
    for (const Token& token : tokenize(parameters[i].text))
      if (const auto found = index_of.find(token.text); found != index_of.end()) uses[i].push_back(found->second);
  return uses;
}

Error cycle(const std::vector<Value>& parameters, const Indices& path, std::size_t again) {
  std::vector<std::string> names;
  for (auto step = std::find(path.begin(), path.end(), again); step != path.end(); ++step)
    names.push_back(parameters[*step].key);
  return input_error(parameters[again].place, fmt::format("the parameter {} depends on itself", in_quotes(names[0])),
                     fmt::format("Break the cycle, which runs through: {}.", listed(names)));
}

/// An order in which each parameter follows those that it uses. The search keeps its own stack, since a chain may be
/// long.
Indices evaluation_order(const std::vector<Value>& parameters) {
  enum class State { unseen, on_path, ordered };
  std::vector<Indices> uses = uses_of(parameters);
  std::vector<State> state(parameters.size(), State::unseen);
  Indices order, path;
  const auto visit = [&](std::size_t i) {
    if (state[i] == State::on_path) throw cycle(parameters, path, i);
    if (state[i] == State::ordered) return;
    state[i] = State::on_path;
    path.push_back(i);
  };
  for (std::size_t first = 0; first < parameters.size(); ++first) {
    for (visit(first); !path.empty();) {
      const std::size_t i = path.back();
      if (uses[i].empty()) {
        state[i] = State::ordered;
        order.push_back(i);
        path.pop_back();
      } else {
        visit(uses[i].back());
        uses[i].pop_back();
      }
    }
  }
  return order;
}

void collect_names(const Value& value, std::set<std::string_view>& names) {
  if (value.meaning || value.key == "value")  // a derived report is parsed only once its mesh is known
    for (const Token& token : tokenize(value.text)) names.insert(token.text);
  for (const Value& child : value.children) collect_names(child, names);
}

}  // namespace

Parameters evaluate_parameters(const Value& map) {
  Parameters values;  // all names are entered first, so that a misspelt name gets suggestions
  for (const Value& parameter : map.children) {
    check_name(parameter);
    values[parameter.key] = 0;
  }
  for (const std::size_t i : evaluation_order(map.children)) {
    const Value& parameter = map.children[i];
    const Expression expression = parse_scalar(parameter, values, fmt::format("{}.{}", map.key, parameter.key));
    require_constant(expression);
    values[parameter.key] = expression({});
  }
  return values;
}

Expression parse_scalar(const Value& scalar, const Parameters& parameters, const std::string& label,
                        const GivenFields& fields) {
  for (const char* special : {".nan", ".inf", "+.inf", "-.inf"})
    if (lower_case(scalar.text) == special)
      throw input_error(scalar.place, fmt::format("in {}, {} is not finite", label, in_quotes(scalar.text)),
                        "Give a finite number.");
  return Expression::parse(scalar.text, parameters, scalar.place, label, fields);
}

void require_constant(const Expression& expression, std::string_view advice) {
  if (!expression.is_constant())
    throw input_error(expression.place(), fmt::format("{} is one number, so it cannot vary", expression.key()),
                      advice.empty() ? "Use only numbers and parameters in it, and none of x, y, z, t and T." : advice);
}

std::set<std::string> parameter_names(const Value& root) {
  std::set<std::string> names;
  for (const Value& member : root.children)
    for (const Value& child : member.children) {
      if (lower_case(member.key) == "parameters") names.insert(child.key);
      if (lower_case(member.key) == "stages") names.merge(parameter_names(child));
    }
  return names;
}

void check_unused_overrides(const Value& root, const std::set<std::string>& written) {
  std::set<std::string_view> used;
  collect_names(root, used);
  const std::vector<Value>& parameters = root["parameters"].children;
  std::vector<std::string> candidates;
  for (const Value& parameter : parameters)
    if (used.contains(parameter.key)) candidates.push_back(parameter.key);
  for (const Value& parameter : parameters) {
    if (parameter.place.line > 0 || used.contains(parameter.key)) continue;
    const std::string guess = did_you_mean(parameter.key, candidates);
    if (!guess.empty() && !written.contains(parameter.key))
      throw input_error(parameter.place, fmt::format("the case has no parameter {}", in_quotes(parameter.key)),
                        guess + "If not, add it to `parameters` in the file.");
    log::notice(fmt::format("{}: no expression uses the parameter {}. {}Setting it changes no result.",
                            parameter.place.file, in_quotes(parameter.key), guess));
  }
}

}  // namespace lobatto
