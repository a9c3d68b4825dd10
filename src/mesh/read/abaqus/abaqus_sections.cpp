// Sections are read only to check that no thickness or cross-section would be ignored.
#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "base/suggest.h"
#include "base/text.h"
#include "mesh/read/abaqus/abaqus_deck.h"
#include "mesh/read/unsolved.h"
#include "mesh/topology/number_index.h"

namespace lobatto::foreign {
namespace {

const std::string unit_size = "1";
const std::string nodal_size = "given by node";
const std::string distributed_size = "given by a distribution";

/// Normalises a number's spelling, so that equal values compare equal. A field may also name a parameter.
std::string size_in(const AbaqusLines& in, std::size_t field) {
  const std::optional<double> value = in.real_if_any(field);
  return value ? fmt::format("{:.6g}", *value) : in_quotes(in.fields()[field]);
}

std::string size_of_section(AbaqusLines& in, const Keyword& keyword) {
  if (keyword.has("nodalthickness")) return nodal_size;
  if (keyword.has("shellthickness") || keyword.has("membranethickness")) return distributed_size;
  if (keyword.has("composite")) {
    double sum = 0;
    while (in.next_data()) sum += in.real_if_any(0).value_or(0);
    return fmt::format("{:.6g}", sum);
  }
  if (!in.next_data() || in.fields()[0].empty()) return unit_size;
  if (!keyword.has("section")) return size_in(in, 0);
  std::string profile = lower_case(keyword["section"]);
  for (std::size_t field = 0; field < in.fields().size(); ++field) profile += ' ' + size_in(in, field);
  return profile;
}

/// The lowest and the highest dimension of the elements in a section's set.
std::pair<int, int> dimensions_in(const AbaqusModel& model, const NumberIndex& index,
                                  const AbaqusModel::Section& section) {
  std::pair range{4, 0};
  const auto set = model.element_sets.find(section.set);
  if (set == model.element_sets.end()) return range;
  for (const std::int64_t number : set->second.members) {
    const int element = index.find(number);
    if (element < 0 || !model.elements[element].type->is_part_of_a_body()) continue;
    const int dimension = model.elements[element].layout().dimension();
    range = {std::min(range.first, dimension), std::max(range.second, dimension)};
  }
  return range;
}

}  // namespace

void read_section(AbaqusDeck& deck, const Keyword& keyword) {
  if (keyword.name == "nodalthickness") {
    std::set<std::string>& sizes = deck.whole.nodal_sizes;
    if (keyword.has("input") || keyword.has("generate")) sizes.insert(distributed_size);
    while (sizes.size() < 2 && deck.in.next_data()) sizes.insert(size_in(deck.in, 1));
    return;
  }
  const std::string size = size_of_section(deck.in, keyword);
  deck.scope->sections.push_back({lower_case(keyword["elset"]), size, keyword.place});
  if (size != unit_size)
    deck.passed_over.insert(fmt::format("the {} of *{} (loads and results are for one of 1)",
                                        keyword.has("section") ? "cross-section" : "thickness", keyword.name));
}

void check_sections(const AbaqusModel& model, const MeshSource& source) {
  int top = 0;
  int bottom = 3;
  for (const AbaqusModel::Element& element : model.elements) {
    if (!element.type->is_part_of_a_body()) continue;
    top = std::max(top, element.layout().dimension());
    bottom = std::min(bottom, element.layout().dimension());
  }
  if (model.sections.empty() || bottom == 3) return;
  NumberIndex index;
  for (const AbaqusModel::Element& element : model.elements) index.add(element.number);
  if (index.numbers().size() < model.elements.size()) return;  // two have one number, which is refused later
  std::set<std::string> sizes;
  for (const AbaqusModel::Section& section : model.sections) {
    const auto [lowest, highest] = dimensions_in(model, index, section);
    if (lowest < top)
      return cannot_solve(
          source, section.place,
          fmt::format("a section makes {} part of a body of {}, and elements of unlike dimensions "
                      "cannot be solved together",
                      lowest == 1 ? "beams or trusses" : "shells", top == 3 ? "solids" : "shells or plane elements"),
          "Mesh them like the rest. To solve without their stiffness and conductance, remove the section.");
    if (highest != top || top == 3) continue;
    if (section.size == nodal_size && !model.nodal_sizes.empty())
      sizes.insert(model.nodal_sizes.begin(), model.nodal_sizes.end());
    else
      sizes.insert(section.size);
    if (sizes.size() > 1 || sizes.contains(distributed_size))
      return cannot_solve(source, section.place,
                          fmt::format("the sections do not give all cells one {} ({})",
                                      top == 2 ? "thickness" : "cross-section", listed({sizes.begin(), sizes.end()})),
                          unequal_sizes_remedy);
  }
}

}  // namespace lobatto::foreign
