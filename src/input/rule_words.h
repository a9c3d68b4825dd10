// Short constructors for the rules of keys.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "input/rule.h"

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

}  // namespace lobatto::schema
