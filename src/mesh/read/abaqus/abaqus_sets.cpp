// The sets and surfaces of an Abaqus file.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/suggest.h"
#include "base/text.h"
#include "mesh/read/abaqus/abaqus_deck.h"
#include "mesh/topology/number_index.h"

namespace lobatto::foreign {
namespace {

const AbaqusModel::Set& earlier_set(const AbaqusModel::Sets& sets, const std::string& key, const Place& place) {
  const auto found = sets.find(key);
  if (found == sets.end())
    throw input_error(place, fmt::format("there is no set {}", in_quotes(key)), "Define it before it is used.");
  return found->second;
}

void add_range(AbaqusDeck& deck, AbaqusModel::Set& set, std::int64_t offset) {
  const AbaqusLines& in = deck.in;
  const std::int64_t first = in.number(0);
  const std::int64_t last = in.number(1);
  const std::int64_t step = in.fields().size() > 2 ? in.number(2) : 1;
  if (last < first || in.fields().size() > 3)
    throw input_error(in.place(), "this is not a range",
                      "Give the first number, the last and the step on each line, or remove GENERATE.");
  deck.charge((last - first) / step, in.place());
  for (std::int64_t number = first; number <= last; number += step) set.members.push_back(offset + number);
  set.may_lack = true;
}

void add_member(AbaqusDeck& deck, AbaqusModel::Set& set, const AbaqusModel::Sets& sets,
                const AbaqusDeck::Reference& reference) {
  if (reference.set.empty()) return set.members.push_back(reference.number);
  const AbaqusModel::Set& other = earlier_set(sets, reference.set, deck.in.place());
  if (&other == &set) return;
  deck.charge(std::ssize(other.members), deck.in.place());
  set.members.insert(set.members.end(), other.members.begin(), other.members.end());
  set.may_lack = set.may_lack || other.may_lack;
}

void add_nodes_of_elements(AbaqusDeck& deck, AbaqusModel::Set& set, const Keyword& keyword) {
  const AbaqusModel& model = *deck.scope;
  set.made_from = lower_case((keyword.has("instance") ? keyword["instance"] + '.' : "") + keyword.needed("elset"));
  NumberIndex elements;
  for (const std::int64_t number : earlier_set(model.element_sets, set.made_from, keyword.place).members)
    elements.add(number);
  NumberIndex nodes;
  for (const AbaqusModel::Element& element : model.elements)
    if (element.type->layout && elements.find(element.number) >= 0)
      for (const std::int64_t node : model.nodes_of(element)) nodes.add(node);
  deck.charge(std::ssize(nodes.numbers()) + std::ssize(model.elements), keyword.place);
  set.members.insert(set.members.end(), nodes.numbers().begin(), nodes.numbers().end());
}

/// A line with no elements on it stands for all those of the part, or of the model.
void read_sides(AbaqusDeck& deck, const Keyword& keyword, AbaqusModel::Surface& surface) {
  AbaqusLines& in = deck.in;
  const auto add_all = [&](const std::string& label) {
    const std::int64_t last = deck.scope == &deck.whole ? std::numeric_limits<std::int64_t>::max() : largest_number;
    deck.charge(std::ssize(deck.scope->elements), keyword.place);
    surface.sides.push_back({"", 0, last, label, keyword.place});
  };
  bool has_lines = false;
  for (; in.next_data(AbaqusLines::Commas::are_data); has_lines = true) {
    const std::string label = in.fields().size() > 1 ? lower_case(in.fields()[1]) : "";
    if (in.fields().empty() || in.fields()[0].empty()) {
      add_all(label);
      continue;
    }
    AbaqusDeck::Reference reference = deck.reference_in(0, keyword);
    surface.sides.push_back({std::move(reference.set), reference.number, reference.number, label, in.place()});
  }
  if (!has_lines && in.has_passed_blank_line()) add_all("");
}

}  // namespace

std::int64_t AbaqusDeck::offset_for(const Keyword& keyword) const {
  if (!keyword.has("instance")) return scope == &whole ? own_offset : 0;
  const auto found = offsets.find(lower_case(keyword["instance"]));
  if (found == offsets.end())
    throw input_error(keyword.place, fmt::format("there is no instance {}", in_quotes(keyword["instance"])),
                      "Define it before its sets.");
  return found->second;
}

AbaqusDeck::Reference AbaqusDeck::reference_in(std::size_t field, const Keyword& keyword) const {
  const std::string_view given = in.fields()[field];
  if (std::all_of(given.begin(), given.end(), is_digit)) return {offset_for(keyword) + in.number(field), {}};
  std::string text = lower_case(as_utf8(given));
  std::erase(text, '"');
  const std::size_t dot = text.rfind('.');
  const std::string last = text.substr(dot + 1);
  const bool ends_in_number = !last.empty() && last.size() < 10 && std::all_of(last.begin(), last.end(), is_digit);
  if (const auto instance = offsets.find(text.substr(0, dot)); instance != offsets.end() && ends_in_number)
    return {instance->second + std::stoll(last), {}};
  return {0, keyword.has("instance") ? lower_case(keyword["instance"]) + '.' + text : text};
}

void AbaqusDeck::charge(std::int64_t more_members, const Place& place) {
  const std::int64_t most = 4'000'000 + 100 * entities;
  if ((members += more_members) > most)
    throw input_error(place, fmt::format("the sets are over the limit of {} members for a mesh of this size", most),
                      "Remove those that the case does not use.");
}

AbaqusModel::Set& set_named(AbaqusModel::Sets& sets, const std::string& name, const Place& place) {
  return sets.try_emplace(lower_case(name), AbaqusModel::Set{name, {}, place}).first->second;
}

void read_set(AbaqusDeck& deck, const Keyword& keyword) {
  AbaqusModel::Sets& sets = keyword.name == "nset" ? deck.scope->node_sets : deck.scope->element_sets;
  AbaqusModel::Set& set = set_named(sets, keyword.needed(keyword.name), keyword.place);
  set.is_internal = keyword.has("internal");
  if (keyword.name == "nset" && keyword.has("elset")) add_nodes_of_elements(deck, set, keyword);
  const bool has_ranges = keyword.has("generate");
  while (deck.in.next_data()) {
    if (has_ranges) add_range(deck, set, deck.offset_for(keyword));
    for (std::size_t field = 0; !has_ranges && field < deck.in.fields().size(); ++field)
      if (!deck.in.fields()[field].empty()) add_member(deck, set, sets, deck.reference_in(field, keyword));
  }
}

void read_surface(AbaqusDeck& deck, const Keyword& keyword) {
  const std::string name = keyword.needed("name");
  const bool is_derived = keyword.has("combine") || keyword.has("crop");
  if (keyword.says("type", "node") && !is_derived) {
    AbaqusModel::Set& set = set_named(deck.scope->node_sets, name, keyword.place);
    while (deck.in.next_data()) add_member(deck, set, deck.scope->node_sets, deck.reference_in(0, keyword));
    return;
  }
  AbaqusModel::Surface& surface =
      deck.scope->surfaces.try_emplace(lower_case(name), AbaqusModel::Surface{name}).first->second;
  if (is_derived)
    surface.unsupported = "is combined or cropped from others";
  else if (keyword.has("type") && !keyword.says("type", "element"))
    surface.unsupported = fmt::format("is of type {}", in_quotes(keyword["type"]));
  else
    return read_sides(deck, keyword, surface);
  deck.passed_over.insert("the surface " + in_quotes(name));
}

}  // namespace lobatto::foreign
