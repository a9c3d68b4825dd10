// From validated values to the entries of a Case.
#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <stdexcept>
#include <utility>

#include "problem/case/case.h"
#include "problem/case/document.h"

namespace lobatto {

template <class T>
T chosen(std::string_view choice, std::initializer_list<std::pair<std::string_view, T>> meanings) {
  for (const auto& [name, meaning] : meanings)
    if (name == choice) return meaning;
  throw std::logic_error(fmt::format("the choice {} has no meaning", choice));
}

inline std::optional<Expression> optional_expression(const Value& record, std::string_view key) {
  const Value* value = record.find(key);
  return value != nullptr ? std::optional(value->expression()) : std::nullopt;
}

/// One name or a list of them; none if the key is absent.
inline std::vector<Located<std::string>> names_of(const Value* value) {
  if (value == nullptr) return {};
  if (value->kind == Value::Kind::scalar) return {{value->text, value->place}};
  std::vector<Located<std::string>> names;
  for (const Value& entry : value->children) names.push_back({entry.text, entry.place});
  return names;
}

/// One expression or a list of them; none if the key is absent.
inline VectorExpression expressions_of(const Value* value) {
  if (value == nullptr) return {};
  if (value->kind != Value::Kind::list) return {value->expression()};
  VectorExpression entries;
  for (const Value& entry : value->children) entries.push_back(entry.expression());
  return entries;
}

MaterialEntry material_of(const Value& value, Physics physics);
BoundaryEntry boundary_of(const Value& value);
PointSource point_source_of(const Value& value);
PointsEntry points_of(const Value& value);

}  // namespace lobatto
