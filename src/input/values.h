// Reading the values of a validated document.
#pragma once

#include <fmt/core.h>

#include <initializer_list>
#include <span>
#include <stdexcept>
#include <utility>

#include "input/document.h"

namespace lobatto {

template <class T>
struct Located {
  T value{};
  Place place;
};

/// The components of a vector, as many as the case gives; none if the key is absent.
using VectorExpression = std::vector<Expression>;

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

inline Expression expression_or_zero(const Value& record, const char* key) {
  return optional_expression(record, key).value_or(Expression(0, record.place, key));
}

inline std::optional<double> optional_number(const Value& record, std::string_view key) {
  const Value* value = record.find(key);
  return value != nullptr ? std::optional(value->number()) : std::nullopt;
}

/// None if the key is absent.
inline std::vector<double> numbers_of(const Value* list) {
  std::vector<double> numbers;
  for (const Expression& entry : expressions_of(list)) numbers.push_back(entry({}));
  return numbers;
}

/// The entries of the list or map at `key`; empty if the key is absent.
inline std::span<const Value> entries_of(const Value& record, std::string_view key) {
  const Value* value = record.find(key);
  return value != nullptr ? std::span(value->children) : std::span<const Value>();
}

}  // namespace lobatto
