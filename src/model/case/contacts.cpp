#include "model/case/contacts.h"

#include <algorithm>

namespace lobatto {
namespace {

bool says_tied(const Value& entry) {
  const Value* tied = entry.find("tied");
  return tied != nullptr && tied->is_true();
}

void read_other_side(const Value& with, ContactEntry& contact) {
  if (with.kind != Value::Kind::map) {
    contact.with = names_of(&with);
  } else if (const Value* plane = with.find("plane")) {
    contact.plane = {expressions_of(plane->find("through")), expressions_of(plane->find("normal"))};
  } else {
    contact.sphere = {expressions_of(with["sphere"].find("centre")), with["sphere"]["radius"].expression()};
  }
}

ContactEntry contact_entry_of(const Value& entry) {
  ContactEntry contact{group_entry_of(entry)};
  read_other_side(entry["with"], contact);
  contact.is_tied = says_tied(entry);
  contact.resistance = optional_expression(entry, "resistance");
  const Value* friction = entry.find("friction");
  contact.friction = {friction ? friction->number() : 0, friction ? friction->place : entry.place};
  if (contact.is_tied && contact.with.empty())
    throw input_error(entry["with"].place, "faces cannot be tied to a rigid shape",
                      "Give them a `displacement` in `boundaries`, or remove `tied`.");
  if (contact.is_tied && contact.friction.value > 0)
    throw input_error(contact.friction.place, "tied faces do not slide, so they have no friction",
                      "Remove `friction`, or `tied`.");
  return contact;
}

}  // namespace

std::vector<ContactEntry> contacts_of(const Case& input) {
  std::vector<ContactEntry> contacts;
  for (const Value& entry : entries_of(input.document, "contacts")) contacts.push_back(contact_entry_of(entry));
  return contacts;
}

bool has_sliding_contact(const Case& input) {
  return !std::ranges::all_of(entries_of(input.document, "contacts"), says_tied);
}

}  // namespace lobatto
