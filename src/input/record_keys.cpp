#include "input/record_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/log.h"
#include "base/suggest.h"
#include "base/text.h"

namespace lobatto {
namespace {

/// The members with one of these keys, in the order in which they were given.
std::vector<const Value*> members_among(const Value& record, const std::vector<std::string>& keys) {
  std::vector<const Value*> members;
  for (const Value& member : record.children)
    if (std::find(keys.begin(), keys.end(), member.key) != keys.end()) members.push_back(&member);
  return members;
}

bool belongs(const KeyRule& part, const Value& record) {
  return part.companions.empty() || !members_among(record, part.companions).empty();
}

void check_key_set(const Value& record, const KeyRule& rule, const KeyRule::KeySet& set, const Label& label,
                   const Study& study) {
  const std::vector<const Value*> given = members_among(record, set.keys);
  if (set.needed && given.empty()) {
    std::vector<std::string> keys = set.keys;
    std::erase_if(keys, [&](const std::string& key) { return !rule.member(key, study)->suits(study); });
    throw input_error(record.place, fmt::format("{} needs {}", label.name, one_of(keys)),
                      "Add one, or check the indentation.");
  }
  if (set.exclusive && given.size() > 1)
    throw input_error(
        given[1]->place, fmt::format("{} has both {} and {}", label.name, given[0]->key, given[1]->key),
        given[1]->place.line > 0 ? "Keep one of them." : "Keep one of them: setting a key to null removes it.");
}

/// A record of the schema, with its path, which is empty at the top level.
struct SchemaRecord {
  std::string path;
  const KeyRule* rule;
};

void find_records(const KeyRule& rule, const std::string& path, std::vector<SchemaRecord>& records) {
  if (rule.kind == KeyRule::Kind::record) records.push_back({path, &rule});
  for (const KeyRule& part : rule.parts)
    find_records(part, path.empty() || part.key.empty() ? path + part.key : path + "." + part.key, records);
}

bool is_inside(const std::string& path, const std::string& outer) {
  return outer.empty() || path.starts_with(outer + ".");
}

/// A hint on where an unknown key belongs. Wrong indentation moves a key into an enclosing record, or into a nested
/// one. In any other record, a key of the same name has another meaning.
std::string where_it_belongs(const std::string& key, const std::string& path, const std::vector<SchemaRecord>& records,
                             const Study& study) {
  std::vector<std::string> near, far;
  for (const SchemaRecord& record : records) {
    const KeyRule* part = record.rule->member(key, study);
    if (part == nullptr || !part->suits(study)) continue;
    (is_inside(record.path, path) || is_inside(path, record.path) ? near : far)
        .push_back(record.path.empty() ? "the top level" : record.path);
  }
  if (!near.empty()) return fmt::format("It belongs in {}: check the indentation. ", one_of(near));
  return far.empty() ? "" : fmt::format("There is one only in {}. ", one_of(far));
}

std::string hint_for(const std::string& key, const KeyRule& rule, const Study& study) {
  if (key.find_first_of(":=") != std::string::npos) return "Write `key: value`, with a space after the colon. ";
  std::vector<SchemaRecord> records;
  find_records(study.schema->keys, "", records);
  const auto own =
      std::find_if(records.begin(), records.end(), [&](const SchemaRecord& record) { return record.rule == &rule; });
  const std::string path = own == records.end() ? "table" : own->path;
  if (std::string lack = study.schema->hint_for_unsupported_key(path, key); !lack.empty()) return lack;
  const std::string elsewhere = own == records.end() ? "" : where_it_belongs(key, path, records, study);
  // A key that exists in another record is taken for a misspelling only if the guess has nearly its length.
  const std::string guess = nearest_name(key, rule.keys(study));
  const bool is_misspelt = elsewhere.empty() || (!guess.empty() && std::abs(std::ssize(guess) - std::ssize(key)) <= 1);
  return (is_misspelt ? did_you_mean(key, rule.keys(study)) : "") + elsewhere;
}

std::string in_words_with_keys(const KeyRule& rule, const Study& study) {
  if (rule.kind != KeyRule::Kind::record) return rule.in_words();
  return fmt::format("a map whose keys are among: {}", listed(rule.keys(study)));
}

std::vector<std::string> physics_with(const std::string& key, const KeyRule& rule) {
  std::vector<std::string> names;
  for (const KeyRule& part : rule.parts)
    if (part.key == key) names.insert(names.end(), part.physics.begin(), part.physics.end());
  return names;
}

void check_key(const Value& member, const KeyRule& rule, const Label& label, const Study& study) {
  const KeyRule* part = rule.member(member.key, study);
  if (part == nullptr) throw unknown_key(member.place, member.key, rule, label, study);
  if (const std::string lack = study.schema->hint_for_unsupported_value(member.key, member);
      !part->suits(study) && !lack.empty())
    throw input_error(member.place,
                      fmt::format("{} cannot be {}", label.member(member.key).name, in_quotes(member.text)),
                      trimmed(lack));
  if (!part->suits(study))
    throw input_error(member.place, fmt::format("in {}, {} is not a key of {}", label.name, member.key, study.physics),
                      fmt::format("Set `physics:` to {}, or use the keys of {}: {}.",
                                  one_of(physics_with(member.key, rule)), study.physics, listed(rule.keys(study))));
  if (!part->is_used(study))
    log::notice(fmt::format("{} is not used: it is for {}", label.member(member.key).name, one_of(part->users)));
}

}  // namespace

void normalise_keys(Value& record, const KeyRule& rule) {
  Value known;
  std::vector<Value> unknown;
  for (Value& member : record.children) {
    const KeyRule* part = rule.member(member.key);
    if (part == nullptr) {
      unknown.push_back(std::move(member));
    } else if (const Value* first = known.find(part->key)) {
      if (!member.merged) throw duplicate_key(*first, member);
    } else if (member.kind != Value::Kind::nothing || !part->may_be_blank()) {
      member.key = part->key;
      known.children.push_back(std::move(member));
    }
  }
  record.children = std::move(known.children);
  std::move(unknown.begin(), unknown.end(), std::back_inserter(record.children));
}

void check_keys(const Value& record, const KeyRule& rule, const Label& label, const Study& study) {
  for (const Value& member : record.children) check_key(member, rule, label, study);
  for (const KeyRule::KeySet& set : rule.key_sets) check_key_set(record, rule, set, label, study);
  for (const KeyRule& part : rule.parts) {
    if (!part.suits(study)) continue;
    const Value* member = record.find(part.key);
    if (member != nullptr && !belongs(part, record))
      throw input_error(member->place,
                        fmt::format("in {}, {} goes only with {}", label.name, part.key, one_of(part.companions)),
                        "Remove it.");
    if (member == nullptr && part.is_needed(study) && belongs(part, record))
      throw input_error(record.place, fmt::format("{} needs {}", label.name, part.key),
                        fmt::format("Add `{}:` with {}.", part.key, in_words_with_keys(part, study)));
  }
}

bool takes_default(const Value& record, const KeyRule& rule, const KeyRule& part, const Study& study) {
  const auto excludes_it = [&](const KeyRule::KeySet& set) {
    return set.exclusive && std::find(set.keys.begin(), set.keys.end(), part.key) != set.keys.end() &&
           !members_among(record, set.keys).empty();
  };
  return part.has_default() && part.is_used(study) && belongs(part, record) &&
         std::none_of(rule.key_sets.begin(), rule.key_sets.end(), excludes_it);
}

Error unknown_key(const Place& place, const std::string& key, const KeyRule& rule, const Label& label,
                  const Study& study) {
  return input_error(place, fmt::format("unknown key {} in {}", in_quotes(key), label.name),
                     fmt::format("{}The keys here are: {}.", hint_for(key, rule, study), listed(rule.keys(study))));
}

}  // namespace lobatto
