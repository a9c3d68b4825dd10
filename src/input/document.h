#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "expression/expression.h"

namespace lobatto {

/// A node of a YAML document. Aliases are copies, so no two nodes share anything.
struct Value {
  enum class Kind { nothing, scalar, list, map };

  Kind kind = Kind::nothing;
  Place place;  ///< for a member of a map, the place of its key
  std::string key;
  std::string text;
  bool quoted = false;
  bool merged = false;  ///< it came from a `<<` merge, so the map's own keys override it
  std::vector<Value> children;
  std::optional<Expression> meaning;  ///< the parsed number or expression, after validation

  Value* find(std::string_view name);
  const Value* find(std::string_view name) const;
  /// A member that the schema guarantees.
  const Value& operator[](std::string_view name) const;

  const Expression& expression() const;
  double number() const { return expression()({}); }
  int integer() const { return static_cast<int>(number()); }
  bool is_true() const { return text == "true"; }
};

/// Parses one YAML document. If `origin` has a line, the text starts there; if not, every node's place is `origin`.
Value parse_document(const std::string& text, const Place& origin);

/// YAML that parses back to the same document.
std::string document_text(const Value& document);

/// The error for the later of two members of one map.
Error duplicate_key(const Value& first, const Value& second);

}  // namespace lobatto
