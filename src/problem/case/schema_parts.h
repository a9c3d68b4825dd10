// The words that the schema is written in, and its larger parts.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "problem/case/rule.h"

namespace lobatto::schema {

using Kind = KeyRule::Kind;

inline KeyRule boolean() { return KeyRule(Kind::boolean); }
inline KeyRule integer(double least, double most) { return KeyRule(Kind::integer).at_least(least).at_most(most); }
inline KeyRule constant() { return KeyRule(Kind::constant); }
inline KeyRule expression() { return KeyRule(Kind::expression); }
inline KeyRule choice(std::vector<std::string> choices) { return KeyRule(Kind::choice).among(std::move(choices)); }
inline KeyRule list(const KeyRule& entry) { return KeyRule(Kind::list, {entry}); }
inline KeyRule per_direction(const KeyRule& entry) { return list(entry).at_least(1).at_most(3); }
inline KeyRule record(std::vector<KeyRule> members) { return KeyRule(Kind::record, std::move(members)); }
inline KeyRule groups() { return KeyRule(Kind::either, {KeyRule(Kind::name), list(KeyRule(Kind::name)).at_least(1)}); }
inline std::vector<std::string> solids() { return {"elasticity", "hyperelasticity"}; }

inline KeyRule point_scale() {
  return constant().above(0).as("scale", "Multiplies the points' coordinates.").by_default("1");
}

inline KeyRule point_outside() {
  return choice({"error", "skip"}).as("outside", "What becomes of a point outside the mesh.").by_default("error");
}

KeyRule material();
KeyRule boundary();
KeyRule points();
KeyRule report();
KeyRule output();

}  // namespace lobatto::schema
