#include "mesh/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/suggest.h"

namespace lobatto {
namespace {

/// 0 if the name is no number.
int tag_in(std::string_view name) {
  int tag = 0;
  const char* end = name.data() + name.size();
  return std::from_chars(name.data(), end, tag).ptr == end ? tag : 0;
}

/// Names are read backwards, so that those with one ending stand together.
bool ends_before(std::string_view a, std::string_view b) {
  return std::lexicographical_compare(a.rbegin(), a.rend(), b.rbegin(), b.rend());
}

const Mesh::GroupOrders& orders_of(const Mesh& mesh) {
  const std::vector<Group>& groups = mesh.groups;
  Mesh::GroupOrders& orders = mesh.group_orders;
  if (orders.by_name.size() == groups.size()) return orders;
  orders.by_name.resize(groups.size());
  std::iota(orders.by_name.begin(), orders.by_name.end(), 0);
  orders.by_tag = orders.by_name;
  std::sort(orders.by_name.begin(), orders.by_name.end(),
            [&](int a, int b) { return ends_before(groups[a].name, groups[b].name); });
  std::sort(orders.by_tag.begin(), orders.by_tag.end(), [&](int a, int b) { return groups[a].tag < groups[b].tag; });
  return orders;
}

/// The groups that are meant, which follow those that come before them in this order.
template <class ComesBefore, class IsMeant>
std::vector<const Group*> run_of_groups(const Mesh& mesh, const std::vector<int>& order,
                                        const ComesBefore& comes_before, const IsMeant& is_meant) {
  std::vector<const Group*> found;
  auto at = std::partition_point(order.begin(), order.end(), [&](int i) { return comes_before(mesh.groups[i]); });
  for (; at != order.end() && is_meant(mesh.groups[*at]); ++at) found.push_back(&mesh.groups[*at]);
  return found;
}

std::vector<const Group*> groups_named(const Mesh& mesh, std::string_view name, bool is_whole_name) {
  return run_of_groups(
      mesh, orders_of(mesh).by_name, [&](const Group& group) { return ends_before(group.name, name); },
      [&](const Group& group) { return is_whole_name ? group.name == name : group.name.ends_with(name); });
}

std::vector<const Group*> groups_tagged(const Mesh& mesh, int tag) {
  return run_of_groups(
      mesh, orders_of(mesh).by_tag, [&](const Group& group) { return group.tag < tag; },
      [&](const Group& group) { return group.tag == tag; });
}

/// Those of the highest dimension that any has, from `lowest` to `highest`, in the mesh's order.
std::vector<const Group*> topmost(std::vector<const Group*> groups, int lowest, int highest) {
  int top = lowest;
  for (const Group* group : groups)
    if (group->dimension <= highest) top = std::max(top, group->dimension);
  std::erase_if(groups, [&](const Group* group) { return group->dimension != top || top > highest; });
  std::sort(groups.begin(), groups.end());
  return groups;
}

std::string kinds(int lowest, int highest) {
  std::string text(kind_of_group(highest));
  for (int dimension = highest - 1; dimension >= lowest; --dimension)
    text += fmt::format("{}{}", dimension == lowest ? " or " : ", ", kind_of_group(dimension));
  return text;
}

Error no_such_group(const Mesh& mesh, std::string_view name, const Place& place, int lowest, int highest) {
  std::vector<std::string> labels;
  for (const Group& group : mesh.groups)
    if (group.dimension >= lowest && group.dimension <= highest) labels.push_back(label_of(group));
  const std::string wanted = kinds(lowest, highest);
  const std::string remedy = labels.empty() ? fmt::format("The mesh has no groups of {}: add one to it.", wanted)
                                            : fmt::format("Its groups of {} are: {}.", wanted, listed(labels));
  if (const auto others = matching_groups(mesh, name, 0, 3); !others.empty())
    return input_error(place,
                       fmt::format("the mesh's group '{}' holds {}, and {} are needed here", name,
                                   kind_of_group(others[0]->dimension), wanted),
                       remedy);
  return input_error(place, fmt::format("the mesh has no group '{}'", name),
                     (tag_in(name) == 0 ? did_you_mean(name, labels) : "") + remedy);
}

}  // namespace

std::vector<const Group*> matching_groups(const Mesh& mesh, std::string_view name, int lowest, int highest) {
  if (name.empty()) return {};
  if (auto named = topmost(groups_named(mesh, name, true), lowest, highest); !named.empty()) return named;
  const int tag = tag_in(name);
  const std::string in_instance = fmt::format(".{}", name);
  return topmost(tag != 0 ? groups_tagged(mesh, tag) : groups_named(mesh, in_instance, false), lowest, highest);
}

std::vector<const Group*> find_groups(const Mesh& mesh, std::string_view name, const Place& place, int lowest,
                                      int highest) {
  std::vector<const Group*> found = matching_groups(mesh, name, lowest, highest);
  if (found.empty()) throw no_such_group(mesh, name, place, lowest, highest);
  return found;
}

std::vector<Entity> members_of(std::span<const Group* const> groups) {
  std::vector<Entity> members;
  for (const Group* group : groups) members.insert(members.end(), group->members.begin(), group->members.end());
  if (groups.size() > 1) std::stable_sort(members.begin(), members.end());
  members.erase(std::unique(members.begin(), members.end()), members.end());
  return members;
}

std::string label_of(const Group& group) { return group.name.empty() ? std::to_string(group.tag) : group.name; }

std::string_view kind_of_group(int dimension) {
  constexpr std::array<std::string_view, 4> names{"points", "curves", "surfaces", "volumes"};
  return names.at(dimension);
}

}  // namespace lobatto
