#include "mesh/read/abaqus/abaqus_instance.h"

#include <cmath>
#include <utility>

#include "base/suggest.h"
#include "mesh/geometry/vectors.h"

namespace lobatto::foreign {
namespace {

void copy_sets(AbaqusModel::Sets& from, const std::string& prefix, std::int64_t offset, AbaqusModel::Sets& to) {
  for (auto& [key, set] : from) {
    for (std::int64_t& member : set.members) member += offset;
    set.name.insert(0, prefix);
    if (!set.made_from.empty()) set.made_from.insert(0, lower_case(prefix));
    AbaqusModel::Set& target = to[lower_case(prefix) + key];
    set.members.insert(set.members.end(), target.members.begin(), target.members.end());
    target = std::move(set);
  }
}

}  // namespace

Point Placement::operator()(const Point& at) const {
  return plus_scaled(plus_scaled(plus_scaled(origin, at[0], axes[0]), at[1], axes[1]), at[2], axes[2]);
}

void Placement::turn(const Point& pivot, const Point& axis, double angle) {
  const auto turned = [&](const Point& vector) {
    const Point along = plus_scaled({}, dot(axis, vector), axis);
    return plus_scaled(plus_scaled(along, std::cos(angle), difference(vector, along)), std::sin(angle),
                       cross(axis, vector));
  };
  origin = plus_scaled(pivot, 1, turned(difference(origin, pivot)));
  for (Point& vector : axes) vector = turned(vector);
}

void add_instance(AbaqusInstance instance, std::int64_t offset, AbaqusModel& whole) {
  AbaqusModel& model = instance.model;
  for (const AbaqusModel::Element& element : model.elements)
    whole.elements.push_back(
        {element.number + offset, element.line, element.type, element.first_node + whole.element_nodes.size()});
  for (const std::int64_t node : model.element_nodes) whole.element_nodes.push_back(node + offset);
  for (const std::int64_t node : model.node_numbers) whole.node_numbers.push_back(node + offset);
  for (const Point& point : model.points) whole.points.push_back(instance.placement(point));
  const std::string prefix = instance.name.empty() ? "" : instance.name + '.';
  copy_sets(model.node_sets, prefix, offset, whole.node_sets);
  copy_sets(model.element_sets, prefix, offset, whole.element_sets);
  for (auto& [key, surface] : model.surfaces) {
    for (AbaqusModel::Sides& sides : surface.sides) {
      sides.first += offset;
      sides.last += offset;
      if (!sides.set.empty()) sides.set.insert(0, lower_case(prefix));
    }
    surface.name.insert(0, prefix);
    whole.surfaces[lower_case(prefix) + key] = std::move(surface);
  }
  for (AbaqusModel::Section& section : model.sections) {
    section.set.insert(0, lower_case(prefix));
    whole.sections.push_back(std::move(section));
  }
}

}  // namespace lobatto::foreign
