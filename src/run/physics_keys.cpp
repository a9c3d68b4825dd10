// Gathers the keys that each physics declares.
#include <algorithm>
#include <string>
#include <vector>

#include "run/case_keys.h"
#include "run/registry.h"

namespace lobatto::schema {
namespace {

void append_keys(KeyRule& to, const KeyRule& from) {
  to.parts.insert(to.parts.end(), from.parts.begin(), from.parts.end());
  for (const KeyRule::KeySet& set : from.key_sets)
    if (std::find(to.key_sets.begin(), to.key_sets.end(), set) == to.key_sets.end()) to.key_sets.push_back(set);
}

}  // namespace

KeyRule keys_of_physics(KeyRule PhysicsKeys::*which) {
  KeyRule all = record({});
  for (const Physics& physics : all_physics()) {
    if (physics.is_chosen_by_analysis) continue;
    KeyRule own = physics.keys.*which;
    for (KeyRule& part : own.parts) part.physics = {physics.name};
    append_keys(all, own);
  }
  return all;
}

KeyRule joined(std::initializer_list<KeyRule> records) {
  KeyRule all = record({});
  for (const KeyRule& each : records) append_keys(all, each);
  return all;
}

std::vector<std::string> independent_keys(const KeyRule& record) {
  std::vector<std::string> keys;
  for (const KeyRule& part : record.parts)
    if (part.companions.empty() && std::find(keys.begin(), keys.end(), part.key) == keys.end())
      keys.push_back(part.key);
  return keys;
}

std::vector<std::string> users_of_steps() {
  std::vector<std::string> users{name_of(Analysis::transient), name_of(Analysis::quasistatic)};
  for (const Physics& physics : all_physics())
    if (physics.has_load_steps != nullptr) users.push_back(physics.name);
  return users;
}

}  // namespace lobatto::schema
