#include <algorithm>
#include <cstdint>
#include <nlohmann/json.hpp>

#include "expression/parser.h"
#include "expression/tokens.h"
#include "input/field_from_run.h"
#include "input/schema.h"

namespace lobatto {
namespace {

using Json = nlohmann::ordered_json;
using Kind = KeyRule::Kind;
using Names = std::vector<std::string>;

Json schema_of(const KeyRule& rule);

Json object_with(const char* key, Json value) {
  Json object;
  object[key] = std::move(value);
  return object;
}

Json number_of(double number) {
  const auto whole = static_cast<std::int64_t>(number);
  return static_cast<double>(whole) == number ? Json(whole) : Json(number);
}

Json json_of(const Value& preset) {
  if (preset.kind == Value::Kind::scalar) {
    if (const std::optional<double> number = parse_number(preset.text)) return number_of(*number);
    return preset.is_true() || preset.text == "false" ? Json(preset.is_true()) : Json(preset.text);
  }
  if (preset.kind == Value::Kind::map) return Json::object();
  Json entries = Json::array();
  for (const Value& entry : preset.children) entries.push_back(json_of(entry));
  return entries;
}

Json number_schema(const KeyRule& rule, const Json& type) {
  Json schema = object_with("type", type);
  if (rule.least != -KeyRule::unbounded)
    schema[rule.excludes_least ? "exclusiveMinimum" : "minimum"] = number_of(rule.least);
  if (rule.most != KeyRule::unbounded)
    schema[rule.excludes_most ? "exclusiveMaximum" : "maximum"] = number_of(rule.most);
  return schema;
}

Json container_schema(const KeyRule& rule, const char* type) {
  return object_with("type", rule.may_be_blank() ? Json(Names{type, "null"}) : Json(type));
}

Json list_schema(const KeyRule& rule) {
  Json schema = container_schema(rule, "array");
  schema["items"] = schema_of(rule.parts.front());
  if (rule.least != -KeyRule::unbounded) schema["minItems"] = number_of(rule.least);
  if (rule.most != KeyRule::unbounded) schema["maxItems"] = number_of(rule.most);
  return schema;
}

Json having(const Names& keys) { return object_with("required", keys); }

Json having_any(const Names& keys) {
  Json options;
  for (const std::string& key : keys) options.push_back(having({key}));
  return object_with("anyOf", options);
}

void add_key_set(Json& schema, const KeyRule::KeySet& set) {
  if (set.needed) schema["allOf"].push_back(having_any(set.keys));
  if (!set.exclusive) return;
  for (auto key = set.keys.begin(); key + 1 != set.keys.end(); ++key)
    schema["allOf"].push_back(object_with(
        "dependencies", object_with(key->c_str(), object_with("not", having_any({key + 1, set.keys.end()})))));
}

/// Several physics may each have their own rule for a key.
Json member_schema(const KeyRule& record, const std::string& key) {
  Json options = Json::array();
  for (const KeyRule& part : record.parts)
    if (part.key == key && std::find(options.begin(), options.end(), schema_of(part)) == options.end())
      options.push_back(schema_of(part));
  return options.size() == 1 ? options.front() : object_with("anyOf", options);
}

Json record_schema(const KeyRule& rule) {
  Json schema = container_schema(rule, "object");
  schema["additionalProperties"] = false;
  for (const KeyRule& part : rule.parts) schema["properties"][part.key] = member_schema(rule, part.key);
  for (const KeyRule& part : rule.parts) {
    if (!part.companions.empty()) schema["dependencies"][part.key] = having_any(part.companions);
    if (!part.is_required || !part.physics.empty() || !part.users.empty()) continue;
    if (part.companions.empty()) schema["required"].push_back(part.key);
    for (const std::string& companion : part.companions) schema["dependencies"][companion].push_back(part.key);
  }
  for (const KeyRule::KeySet& set : rule.key_sets) add_key_set(schema, set);
  return schema;
}

Json named_schema(const KeyRule& rule) {
  Json schema = container_schema(rule, "object");
  schema["additionalProperties"] = schema_of(rule.parts.front());
  if (rule.kind == Kind::parameters) {
    schema["propertyNames"]["pattern"] = "^[A-Za-z_][A-Za-z0-9_]*$";
    schema["propertyNames"]["not"]["enum"] = reserved_names();
  }
  return schema;
}

Json either_schema(const KeyRule& rule) {
  Json options;
  for (const KeyRule& part : rule.parts) options.push_back(schema_of(part));
  return object_with("anyOf", options);
}

Names every_field_name(const Schema& schema) {
  Names names;
  for (const Study& study : schema.studies)
    for (const std::string& name : study.fields)
      if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  return names;
}

Json constraints_of(const KeyRule& rule) {
  switch (rule.kind) {
    case Kind::boolean: return object_with("type", "boolean");
    case Kind::integer: return number_schema(rule, "integer");
    case Kind::constant: return number_schema(rule, Names{"number", "string"});
    case Kind::expression:
      return object_with("anyOf", Json::array({number_schema(rule, Names{"number", "string"}),
                                               object_with("$ref", "#/definitions/table"),
                                               object_with("$ref", "#/definitions/field_from_run")}));
    case Kind::name: return object_with("type", Names{"string", "integer"});
    case Kind::choice: return object_with("enum", rule.choices);
    case Kind::field: return object_with("$ref", "#/definitions/field");
    case Kind::list: return list_schema(rule);
    case Kind::either: return either_schema(rule);
    case Kind::record: return record_schema(rule);
    default: return named_schema(rule);
  }
}

Json schema_of(const KeyRule& rule) {
  Json schema = Json::object();
  if (!rule.description.empty())
    schema["description"] =
        rule.derive_default == nullptr ? rule.description : rule.description + " Default: " + rule.default_text + ".";
  if (rule.has_fixed_default()) schema["default"] = json_of(parse_document(rule.default_text, {}));
  schema.update(constraints_of(rule));
  return schema;
}

}  // namespace

std::string json_schema(const Schema& rules) {
  Json schema = object_with("$schema", "http://json-schema.org/draft-07/schema#");
  schema["title"] = "lobatto case";
  schema.update(schema_of(rules.keys));
  schema["definitions"]["table"] = schema_of(table_schema());
  schema["definitions"]["field_from_run"] = schema_of(field_from_run_schema());
  schema["definitions"]["field"] = object_with("enum", every_field_name(rules));
  return schema.dump(2) + "\n";
}

}  // namespace lobatto
