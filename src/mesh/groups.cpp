#include "mesh/groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>

#include "base/suggest.h"

namespace lobatto {
namespace {

/// 0 if the name is no number.
int tag_in(std::string_view name) {
  int tag = 0;
  const char* end = name.data() + name.size();
  return std::from_chars(name.data(), end, tag).ptr == end ? tag : 0;
}

std::vector<const Group*> matches(const Mesh& mesh, std::string_view name, int lowest, int highest) {
  const int tag = tag_in(name);
  std::vector<const Group*> found;
  const std::string in_instance = fmt::format(".{}", name);
  const std::function<bool(const Group&)> readings[] = {
      [&](const Group& group) { return !name.empty() && group.name == name; },
      [&](const Group& group) { return tag != 0 && group.tag == tag; },
      [&](const Group& group) { return !name.empty() && tag == 0 && group.name.ends_with(in_instance); }};
  for (const auto& is_meant : readings)
    for (int dimension = highest; dimension >= lowest && found.empty(); --dimension)
      for (const Group& group : mesh.groups)
        if (group.dimension == dimension && is_meant(group)) found.push_back(&group);
  return found;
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
  if (const auto others = matches(mesh, name, 0, 3); !others.empty())
    return input_error(place,
                       fmt::format("the mesh's group '{}' holds {}, and {} are needed here", name,
                                   kind_of_group(others[0]->dimension), wanted),
                       remedy);
  return input_error(place, fmt::format("the mesh has no group '{}'", name),
                     (tag_in(name) == 0 ? did_you_mean(name, labels) : "") + remedy);
}

}  // namespace

std::vector<const Group*> find_groups(const Mesh& mesh, std::string_view name, const Place& place, int lowest,
                                      int highest) {
  std::vector<const Group*> found = matches(mesh, name, lowest, highest);
  if (found.empty()) throw no_such_group(mesh, name, place, lowest, highest);
  return found;
}

std::vector<Entity> members_of(std::span<const Group* const> groups) {
  std::vector<Entity> members;
  for (const Group* group : groups) {
    const auto added = members.insert(members.end(), group->members.begin(), group->members.end());
    std::inplace_merge(members.begin(), added, members.end());
  }
  members.erase(std::unique(members.begin(), members.end()), members.end());
  return members;
}

std::string label_of(const Group& group) { return group.name.empty() ? std::to_string(group.tag) : group.name; }

std::string_view kind_of_group(int dimension) {
  constexpr std::array<std::string_view, 4> names{"points", "curves", "surfaces", "volumes"};
  return names.at(dimension);
}

}  // namespace lobatto
