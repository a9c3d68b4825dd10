// Checks which keys a record has. validation.h checks their values.
#pragma once

#include <string>

#include "input/schema.h"

namespace lobatto {

/// What messages call a value. Paths start again inside a list, where the line says which entry is meant.
struct Label {
  std::string name;
  std::string prefix;  ///< what its members' names start with

  static Label whole_case() { return {"the case", ""}; }
  Label member(const std::string& key) const { return {prefix + key, prefix + key + "."}; }
  Label entry() const { return {"this entry of " + name, ""}; }
};

/// Lower-cases the known keys and refuses duplicates. A list or map that was left blank counts as absent.
void normalise_keys(Value& record, const KeyRule& rule);

/// Refuses keys that are unknown, missing or in conflict, and gives notice of those that the study does not use.
void check_keys(const Value& record, const KeyRule& rule, const Label& label, const Study& study);

/// Whether the record, which lacks the key `part`, gets its default.
bool takes_default(const Value& record, const KeyRule& rule, const KeyRule& part, const Study& study);

Error unknown_key(const Place& place, const std::string& key, const KeyRule& rule, const Label& label,
                  const Study& study);

}  // namespace lobatto
