// Which groups a name or a number in a case stands for.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <numeric>
#include <optional>

#include "base/suggest.h"
#include "mesh/groups.h"

namespace lobatto {
namespace {

using Groups = std::vector<const Group*>;
using SetKind = GroupOrigin::Kind;

std::optional<std::int64_t> number_in(std::string_view name) {
  std::int64_t number = 0;
  const char* end = name.data() + name.size();
  const auto [stop, fault] = std::from_chars(name.data(), end, number);
  return stop == end && fault == std::errc() ? std::optional(number) : std::nullopt;
}

/// Compares names from their ends, ignoring case, so that names with the same suffix are adjacent once sorted.
bool ends_before(std::string_view a, std::string_view b) {
  const auto lowered = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend(),
                                      [&](char x, char y) { return lowered(x) < lowered(y); });
}

std::int64_t number_of(const Group& group) { return group.origin.id.value_or(group.tag); }

const Mesh::GroupOrders& orders_of(const Mesh& mesh) {
  const std::vector<Group>& groups = mesh.groups;
  Mesh::GroupOrders& orders = mesh.group_orders;
  if (orders.by_name.size() == groups.size()) return orders;
  orders.by_name.resize(groups.size());
  std::iota(orders.by_name.begin(), orders.by_name.end(), 0);
  orders.by_tag = orders.by_name;
  std::sort(orders.by_name.begin(), orders.by_name.end(),
            [&](int a, int b) { return ends_before(groups[a].name, groups[b].name); });
  std::sort(orders.by_tag.begin(), orders.by_tag.end(),
            [&](int a, int b) { return number_of(groups[a]) < number_of(groups[b]); });
  return orders;
}

/// The consecutive groups in `order` that satisfy `is_meant`, from the first that does not satisfy `comes_before`.
template <class ComesBefore, class IsMeant>
std::vector<const Group*> run_of_groups(const Mesh& mesh, const std::vector<int>& order,
                                        const ComesBefore& comes_before, const IsMeant& is_meant) {
  std::vector<const Group*> found;
  auto at = std::partition_point(order.begin(), order.end(), [&](int i) { return comes_before(mesh.groups[i]); });
  for (; at != order.end() && is_meant(mesh.groups[*at]); ++at) found.push_back(&mesh.groups[*at]);
  return found;
}

Groups groups_ending(const Mesh& mesh, std::string_view ending, bool is_whole_name) {
  return run_of_groups(
      mesh, orders_of(mesh).by_name, [&](const Group& group) { return ends_before(group.name, ending); },
      [&](const Group& group) {
        const std::string_view name = group.name;
        return !ends_before(ending,
                            is_whole_name ? name : name.substr(name.size() - std::min(name.size(), ending.size())));
      });
}

template <class Accept>
Groups those_of(Groups groups, const Accept& accept) {
  std::erase_if(groups, [&](const Group* group) { return !accept(*group); });
  return groups;
}

Groups of_kind(const Groups& groups, SetKind kind) {
  return those_of(groups, [&](const Group& group) { return group.origin.kind == kind; });
}

Groups groups_numbered(const Mesh& mesh, std::int64_t number) {
  Groups found = run_of_groups(
      mesh, orders_of(mesh).by_tag, [&](const Group& group) { return number_of(group) < number; },
      [&](const Group& group) { return number_of(group) == number; });
  if (!found.empty() || number == 0)
    return those_of(found, [](const Group& group) { return group.tag != 0 || group.origin.id; });
  Groups tagged;  // a set that shares its ID with one of another kind has a spare tag too
  for (const Group& group : mesh.groups)
    if (group.tag == number) tagged.push_back(&group);
  return tagged;
}

/// For a name such as block_7.
Groups groups_by_kind_and_id(const Mesh& mesh, std::string_view name) {
  for (const SetKind kind : {SetKind::block, SetKind::element_set, SetKind::side_set, SetKind::node_set})
    if (const std::string start = fmt::format("{}_", word_for(kind)); name.starts_with(start))
      if (const auto id = number_in(name.substr(start.size())))
        return those_of(of_kind(groups_numbered(mesh, *id), kind), [](const Group& group) { return group.origin.id; });
  return {};
}

Groups topmost(const Groups& groups) {
  int top = 0;
  for (const Group* group : groups) top = std::max(top, group->dimension);
  return those_of(groups, [&](const Group& group) { return group.dimension == top; });
}

Groups first_with_any(std::initializer_list<Groups> choices) {
  const auto* found = std::find_if(choices.begin(), choices.end(), [](const Groups& some) { return !some.empty(); });
  return found == choices.end() ? Groups() : *found;
}

bool is_unread(const Group& group) { return group.origin.is_unread; }

/// The groups that share a name or a number, and the rules that choose among them for each use.
struct Namesakes {
  Groups all;
  bool by_number = false;

  Groups side_sets() const { return of_kind(all, SetKind::side_set); }
  Groups node_sets() const {
    return those_of(of_kind(all, SetKind::node_set), [](const Group& group) { return !group.origin.is_for_loads; });
  }

  /// A block comes before an element set that has its ID.
  Groups of_elements(int lowest, int highest) const {
    Groups found = those_of(all, [&](const Group& group) {
      const SetKind kind = group.origin.kind;
      return kind != SetKind::node_set && !(by_number && kind == SetKind::side_set) && !is_unread(group) &&
             group.dimension >= lowest && group.dimension <= highest;
    });
    return topmost(by_number ? first_with_any({of_kind(found, SetKind::block), found}) : found);
  }

  /// The groups for a Dirichlet condition. Sets of elements are preferred to a node set of the same name, since they
  /// are unambiguous.
  Groups held(const Mesh& mesh) const {
    const Groups lower = of_elements(0, mesh.dimension - 1);
    const Groups cells = of_elements(mesh.dimension, mesh.dimension);
    if (by_number) return first_with_any({side_sets(), node_sets(), lower, cells});
    Groups sides = side_sets();
    sides.insert(sides.end(), lower.begin(), lower.end());
    const Groups nodes = node_sets();
    const bool has_no_nodes = !nodes.empty() && is_unread(*nodes.front());
    return first_with_any({sides, has_no_nodes ? cells : nodes, cells, nodes});
  }

  /// A load per area acts on a node set's outer faces, or else its inner ones. Other uses get all its groups.
  Groups nodes_within(int lowest, int highest) const {
    Groups between_corners = those_of(all, [&](const Group& group) {
      return group.origin.is_for_loads && group.dimension == lowest && lowest == highest;
    });
    if (!between_corners.empty()) return between_corners;
    Groups groups = node_sets();
    const bool fits = std::any_of(groups.begin(), groups.end(), [&](const Group* group) {
      return is_unread(*group) || (held_dimension(*group) >= lowest && held_dimension(*group) <= highest);
    });
    if (!fits || lowest < highest) return fits ? groups : Groups();
    const bool inner = (*std::min_element(groups.begin(), groups.end()))->has_inner_faces;
    return those_of(groups, [&](const Group& group) {
      return is_unread(group) || (held_dimension(group) == lowest && group.has_inner_faces == inner);
    });
  }

  Groups within(const Mesh& mesh, int lowest, int highest) const {
    Groups elements = of_elements(lowest, highest);
    const Groups sides = topmost(those_of(side_sets(), [&](const Group& group) {
      return is_unread(group) ? lowest < mesh.dimension : group.dimension >= lowest && group.dimension <= highest;
    }));
    Groups nodes = lowest < mesh.dimension ? nodes_within(lowest, highest) : Groups();
    if (highest == mesh.dimension)
      nodes = first_with_any(
          {those_of(nodes, [&](const Group& group) { return held_dimension(group) == highest; }), nodes});
    if (!by_number) return first_with_any({elements, sides, nodes});
    if (!elements.empty() && elements.front()->dimension == mesh.dimension) return elements;
    return side_sets().empty() ? first_with_any({nodes, elements}) : sides;
  }
};

/// What `choose` takes from the groups that have this name; failing that, from those with this number, or else from the
/// sets of this name in each instance.
template <class Choose>
Groups groups_meant(const Mesh& mesh, std::string_view name, const Choose& choose) {
  if (name.empty()) return {};
  Groups found =
      choose({those_of(groups_ending(mesh, name, true), [&](const Group& group) { return group.name == name; })});
  const std::optional<std::int64_t> number = number_in(name);
  if (found.empty())
    found = choose({number ? groups_numbered(mesh, *number) : groups_by_kind_and_id(mesh, name), true});
  if (found.empty() && !number) {
    std::map<std::string, Namesakes> instances;
    for (const Group* group : groups_ending(mesh, fmt::format(".{}", name), false))
      instances[lower_case(group->name)].all.push_back(group);
    for (const auto& entry : instances)
      for (const Group* group : choose(entry.second)) found.push_back(group);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Groups held_groups(const Mesh& mesh, std::string_view name) {
  Groups found = groups_meant(mesh, name, [&](const Namesakes& namesakes) { return namesakes.held(mesh); });
  const auto is_boundary = [&](const Group& group) {
    const SetKind kind = group.origin.kind;
    return group.dimension < mesh.dimension || kind == SetKind::side_set || kind == SetKind::node_set;
  };
  const Groups lower = those_of(found, is_boundary);
  // Faces that have this number win over cells that have it as their name.
  if (const auto number = number_in(name); number && lower.empty())
    return first_with_any({those_of(Namesakes{groups_numbered(mesh, *number), true}.held(mesh), is_boundary), found});
  return first_with_any({lower, found});
}

void require_no_fault(const Groups& groups, const Place& place) {
  for (const Group* group : groups)
    if (!group->fault.cause.empty()) throw input_error(place, group->fault.cause, group->fault.remedy);
}

std::string kinds(int lowest, int highest) {
  std::string text(kind_of_group(highest));
  for (int dimension = highest - 1; dimension >= lowest; --dimension)
    text += fmt::format("{}{}", dimension == lowest ? " or " : ", ", kind_of_group(dimension));
  return text;
}

/// `other`, if not null, has the name but the wrong dimension or kind.
Error no_such_group(const Mesh& mesh, std::string_view name, const Place& place, int lowest, int highest,
                    const Group* other) {
  std::vector<std::string> labels;
  for (const Group& group : mesh.groups)
    if (group.dimension >= lowest && group.dimension <= highest && !group.origin.is_extra)
      labels.push_back(label_of(group));
  const std::string wanted = kinds(lowest, highest);
  std::string remedy = labels.empty() ? fmt::format("The mesh has no groups of {}.", wanted)
                                      : fmt::format("Its groups of {} are: {}.", wanted, listed(labels));
  const std::string guess = other != nullptr || number_in(name) ? "" : did_you_mean(name, labels);
  if (guess.empty() && highest >= mesh.dimension - 1)
    remedy += fmt::format(" `mesh.groups` defines new ones by place, such as {{NAME: {{{}: \"x > 0.99\"}}}}.",
                          lowest == mesh.dimension ? "cells" : "faces");
  if (other == nullptr) return input_error(place, fmt::format("the mesh has no group '{}'", name), guess + remedy);
  const bool is_node_set = other->origin.kind == SetKind::node_set;
  return input_error(
      place,
      fmt::format("the mesh's group '{}' {}holds {}, and {} are needed here", number_in(name) ? name : other->name,
                  is_node_set ? "is a node set that " : "",
                  is_node_set && lowest == mesh.dimension ? "no elements" : kind_of_group(held_dimension(*other)),
                  wanted),
      remedy);
}

/// A geometry numbers its solids and its faces alike from 1, which is not the user's choice.
void refuse_number_of_two_entities(const Mesh& mesh, std::string_view name, const Place& place, const Group& found,
                                   int lowest) {
  const auto is_entity = [&](const Group* group) {
    return std::ranges::any_of(std::array{"solid", "face", "edge", "vertex"},
                               [&](const char* word) { return group->name == fmt::format("{}_{}", word, name); });
  };
  if (found.dimension != mesh.dimension || lowest == mesh.dimension || !is_entity(&found)) return;
  for (const Group* side : groups_numbered(mesh, found.tag))
    if (side->dimension == mesh.dimension - 1 && is_entity(side))
      throw input_error(place, fmt::format("the group {} may be {} or {} here", name, found.name, side->name),
                        "Write one of those two names.");
}

}  // namespace

std::vector<const Group*> matching_groups(const Mesh& mesh, std::string_view name, int lowest, int highest) {
  return groups_meant(mesh, name, [&](const Namesakes& namesakes) { return namesakes.within(mesh, lowest, highest); });
}

std::vector<const Group*> find_groups(const Mesh& mesh, std::string_view name, const Place& place, int lowest,
                                      int highest) {
  Groups found = matching_groups(mesh, name, lowest, highest);
  if (found.empty()) {
    const Groups others = first_with_any({held_groups(mesh, name), matching_groups(mesh, name, 0, 3)});
    if (lowest < mesh.dimension) require_no_fault(others, place);
    throw no_such_group(mesh, name, place, lowest, highest, others.empty() ? nullptr : others.front());
  }
  require_no_fault(found, place);
  refuse_number_of_two_entities(mesh, name, place, *found.front(), lowest);
  for (const Group* group : found) {
    if (group->origin.holds_middles) throw misplaced_middles(*group, place, "be used here");
    if (group->dimension < lowest || group->dimension > highest)
      throw no_such_group(mesh, name, place, lowest, highest, group);
  }
  // If the set has another dimension in some Abaqus instance, a load would silently skip that instance.
  for (const Group* group : highest < mesh.dimension ? held_groups(mesh, name) : Groups()) {
    const auto is_namesake = [&](const Group* other) { return lower_case(other->name) == lower_case(group->name); };
    if (group->name.size() > name.size() && !group->origin.id && !number_in(name) &&
        std::none_of(found.begin(), found.end(), is_namesake))
      throw no_such_group(mesh, name, place, lowest, highest, group);
  }
  return found;
}

std::vector<const Group*> find_held_groups(const Mesh& mesh, std::string_view name, const Place& place) {
  Groups found = held_groups(mesh, name);
  if (found.empty()) throw no_such_group(mesh, name, place, 0, mesh.dimension, nullptr);
  require_no_fault(found, place);
  return found;
}

}  // namespace lobatto
