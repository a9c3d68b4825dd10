#include "mesh/read/abaqus/abaqus_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "mesh/groups.h"
#include "mesh/read/abaqus/abaqus_sides.h"
#include "mesh/topology/number_index.h"

namespace lobatto::foreign {
namespace {

class SliceMaker {
 public:
  SliceMaker(AbaqusModel model, const std::string& file) : model_(std::move(model)), labels_(model_.elements.size()) {
    slice_.file = file;
    for (const AbaqusModel::Element& element : model_.elements)
      if (const std::size_t known = index_.numbers().size(); std::cmp_less(index_.add(element.number), known))
        throw input_error({file, element.line}, fmt::format("there are two elements {}", element.number),
                          "Give each its own number, or put them in parts of their own.");
    std::set<std::string> in_surfaces;
    for (const auto& [key, surface] : model_.surfaces) {
      add_surface(surface);
      for (const AbaqusModel::Sides& sides : surface.sides) in_surfaces.insert(sides.set);
    }
    for (const auto& [key, set] : model_.element_sets)
      if (!set.is_internal || !in_surfaces.contains(key)) add_element_set(set);
    for (std::size_t i = 0; i < model_.elements.size(); ++i) add_element(model_.elements[i], labels_[i]);
    add_node_sets();
    slice_.node_numbers = std::move(model_.node_numbers);
    slice_.points = std::move(model_.points);
  }

  MeshSlice take() { return std::move(slice_); }

 private:
  /// A label stands for all the sets that an element is in: one set, plus those of an earlier label. Label 0 has none.
  struct Combination {
    int tag = 0;
    int rest = 0;
  };

  int add_group(const std::string& name, GroupOrigin::Kind kind) {
    ++tags_;
    for (int dimension = 0; dimension <= 3; ++dimension) {
      slice_.group_names[{dimension, tags_}] = name;
      slice_.group_origins[{dimension, tags_}] = {kind};
    }
    return tags_;
  }

  int add_label(int tag, int rest) {
    combinations_.push_back({tag, rest});
    return static_cast<int>(combinations_.size()) - 1;
  }

  void define_label(int dimension, int label) {
    const auto [entry, is_new] = slice_.group_tags.try_emplace({dimension, label});
    for (int at = label; is_new && at != 0; at = combinations_[at].rest) entry->second.push_back(combinations_[at].tag);
  }

  /// Indices into the list of elements, without repeats.
  std::vector<int> elements_in(const AbaqusModel::Set& set) const {
    std::vector<int> found;
    for (const std::int64_t number : set.members) {
      const int element = index_.find(number);
      if (element < 0 && !set.may_lack)
        throw input_error(set.place,
                          fmt::format("{} has element {}, which the file lacks", in_quotes(set.name), number),
                          "If the file is cut off, copy it again. If not, correct the set.");
      if (element >= 0 && model_.elements[element].type->is_part_of_a_body()) found.push_back(element);
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  void add_element_set(const AbaqusModel::Set& set) {
    const int tag = add_group(set.name, GroupOrigin::Kind::element_set);
    std::map<int, int> with_this_set;
    for (const int element : elements_in(set)) {
      const auto [entry, is_new] = with_this_set.try_emplace(labels_[element]);
      if (is_new) entry->second = add_label(tag, labels_[element]);
      labels_[element] = entry->second;
    }
  }

  void add_element(const AbaqusModel::Element& element, int label) {
    if (!element.type->is_part_of_a_body()) return;
    define_label(element.layout().dimension(), label);
    element.layout().add_element(model_.nodes_of(element), {element.number, element.line, label}, slice_);
  }

  void add_side(const AbaqusModel::Element& element, int side, int label) {
    define_label(element.layout().dimension() - 1, label);
    element.layout().add_side(model_.nodes_of(element), side, {element.number, element.line, label}, slice_);
  }

  std::vector<std::int64_t> side_name(const AbaqusModel::Element& element, int side) const {
    std::vector<std::int64_t> corners = element.layout().corners_of_side(model_.nodes_of(element), side);
    std::sort(corners.begin(), corners.end());
    return corners;
  }

  /// Those that no two elements of the body share.
  void add_free_sides(const AbaqusModel::Element& element, int label) {
    if (!uses_of_sides_) {
      uses_of_sides_.emplace();
      for (const AbaqusModel::Element& other : model_.elements)
        for (int side = 1; other.type->is_part_of_a_body() && side <= other.layout().sides(); ++side)
          ++(*uses_of_sides_)[side_name(other, side)];
    }
    for (int side = 1; side <= element.layout().sides(); ++side)
      if ((*uses_of_sides_)[side_name(element, side)] == 1) add_side(element, side, label);
  }

  /// Indices into the list of elements.
  std::vector<int> elements_with(const AbaqusModel::Sides& sides, const std::string& surface) const {
    if (!sides.set.empty()) {
      const auto set = model_.element_sets.find(sides.set);
      if (set == model_.element_sets.end())
        throw input_error(sides.place, fmt::format("there is no element set {}", in_quotes(sides.set)),
                          "Define it with *ELSET.");
      return elements_in(set->second);
    }
    if (sides.first == sides.last) return elements_in({surface, {sides.first}, sides.place});
    AbaqusModel::Set range{surface, {}, sides.place};
    for (const AbaqusModel::Element& element : model_.elements)
      if (element.number >= sides.first && element.number <= sides.last) range.members.push_back(element.number);
    return elements_in(range);
  }

  void add_unread_surface(const std::string& name, std::string_view what) {
    slice_.unread_groups.push_back(
        unread_group(name, {GroupOrigin::Kind::side_set},
                     {fmt::format("the surface {} {}, which is not supported", in_quotes(name), what),
                      "Define it by the faces of the body's elements, or use a node set."}));
  }

  void add_surface(const AbaqusModel::Surface& surface) {
    if (!surface.unsupported.empty()) return add_unread_surface(surface.name, surface.unsupported);
    const int group = add_label(add_group(surface.name, GroupOrigin::Kind::side_set), 0);
    std::vector<std::pair<const AbaqusModel::Element*, SideLabel>> members;
    std::set<std::pair<std::string, std::string>> done;
    for (const AbaqusModel::Sides& sides : surface.sides) {
      if (!sides.set.empty() && !done.emplace(sides.set, sides.label).second) continue;
      for (const int place : elements_with(sides, surface.name)) {
        const AbaqusModel::Element& element = model_.elements[place];
        const SideLabel label = side_label(sides.label, *element.type);
        if (label.kind == SideLabel::Kind::unknown)
          throw input_error(sides.place,
                            fmt::format("element {} has no side {}", element.number, in_quotes(sides.label)),
                            fmt::format("Use {}.", side_labels(*element.type)));
        if (label.kind == SideLabel::Kind::unsupported)
          return add_unread_surface(surface.name, "has the label " + in_quotes(sides.label));
        members.emplace_back(&element, label);
      }
    }
    if (members.empty()) add_unread_surface(surface.name, "lies on no element of the body");
    for (const auto& [element, label] : members) {
      if (label.kind == SideLabel::Kind::side) add_side(*element, label.side, group);
      if (label.kind == SideLabel::Kind::free_sides) add_free_sides(*element, group);
      if (label.kind == SideLabel::Kind::element) add_element(*element, group);
    }
  }

  /// A surface of the same name says more exactly which faces are meant.
  void add_node_sets() {
    for (auto& [key, set] : model_.node_sets) {
      if (const auto surface = model_.surfaces.find(key);
          surface != model_.surfaces.end() && surface->second.unsupported.empty())
        continue;
      const auto source = model_.element_sets.find(set.made_from.empty() ? key : set.made_from);
      slice_.node_sets.push_back({set.name, 0, std::move(set.members), std::nullopt,
                                  source == model_.element_sets.end() ? "" : source->second.name});
    }
  }

  AbaqusModel model_;
  NumberIndex index_;
  std::vector<int> labels_;  ///< [element]
  std::vector<Combination> combinations_{{}};
  int tags_ = 0;
  std::optional<std::map<std::vector<std::int64_t>, int>> uses_of_sides_;
  MeshSlice slice_;
};

}  // namespace

MeshSlice slice_of(AbaqusModel model, const std::string& file) { return SliceMaker(std::move(model), file).take(); }

}  // namespace lobatto::foreign
