#include "mesh/foreign/abaqus_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "mesh/number_index.h"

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
  /// A label stands for the sets that an element is in: one, and those of an earlier label. Label 0 has none.
  struct Combination {
    int tag = 0;
    int rest = 0;
  };

  int add_group(const std::string& name) {
    ++tags_;
    for (int dimension = 0; dimension <= 3; ++dimension) slice_.group_names[{dimension, tags_}] = name;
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

  /// Places in the list of elements, each once.
  std::vector<int> elements_in(const AbaqusModel::Set& set) const {
    std::vector<int> found;
    for (const std::int64_t number : set.members) {
      const int element = index_.find(number);
      if (element < 0 && !set.may_lack)
        throw input_error(set.place,
                          fmt::format("{} has element {}, which the file lacks", in_quotes(set.name), number),
                          "If the file is cut off, copy it again. If not, correct the set.");
      if (element >= 0 && model_.elements[element].layout != nullptr) found.push_back(element);
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
  }

  void add_element_set(const AbaqusModel::Set& set) {
    const int tag = add_group(set.name);
    std::map<int, int> with_this_set;
    for (const int element : elements_in(set)) {
      const auto [entry, is_new] = with_this_set.try_emplace(labels_[element]);
      if (is_new) entry->second = add_label(tag, labels_[element]);
      labels_[element] = entry->second;
    }
  }

  void add_element(const AbaqusModel::Element& element, int label) {
    if (element.layout == nullptr) return;
    define_label(element.layout->dimension(), label);
    element.layout->add_element(model_.nodes_of(element), {element.number, element.line, label}, slice_);
  }

  void add_side(const AbaqusModel::Element& element, int side, int label) {
    define_label(element.layout->dimension() - 1, label);
    element.layout->add_side(model_.nodes_of(element), side, {element.number, element.line, label}, slice_);
  }

  std::vector<std::int64_t> side_name(const AbaqusModel::Element& element, int side) const {
    std::vector<std::int64_t> corners = element.layout->corners_of_side(model_.nodes_of(element), side);
    std::sort(corners.begin(), corners.end());
    return corners;
  }

  /// With no side named, a surface has those that no two elements of the body share.
  void add_free_sides(const AbaqusModel::Element& element, int label) {
    if (!uses_of_sides_) {
      uses_of_sides_.emplace();
      for (const AbaqusModel::Element& other : model_.elements)
        for (int side = 1; other.layout != nullptr && side <= other.layout->sides(); ++side)
          ++(*uses_of_sides_)[side_name(other, side)];
    }
    for (int side = 1; side <= element.layout->sides(); ++side)
      if ((*uses_of_sides_)[side_name(element, side)] == 1) add_side(element, side, label);
  }

  void add_to_surface(const AbaqusModel::Element& element, const AbaqusModel::Sides& sides, int label) {
    const std::string& name = sides.side;
    if (name.empty()) return add_free_sides(element, label);
    if (name == "spos" || name == "sneg") return add_element(element, label);
    const int side = name.size() == 2 && (name[0] == 's' || name[0] == 'e') ? name[1] - '0' : 0;
    if (side < 1 || side > element.layout->sides())
      throw input_error(sides.place, fmt::format("element {} has no side {}", element.number, in_quotes(name)),
                        fmt::format("Use S1 to S{}.", element.layout->sides()));
    add_side(element, side, label);
  }

  void add_surface(const AbaqusModel::Surface& surface) {
    const int label = add_label(add_group(surface.name), 0);
    std::set<std::pair<std::string, std::string>> done;
    for (const AbaqusModel::Sides& sides : surface.sides) {
      const AbaqusModel::Set single{surface.name, {sides.element}, sides.place};
      const auto set = model_.element_sets.find(sides.set);
      if (!sides.set.empty() && set == model_.element_sets.end())
        throw input_error(sides.place, fmt::format("there is no element set {}", in_quotes(sides.set)),
                          "Define it with *ELSET.");
      if (!sides.set.empty() && !done.emplace(sides.set, sides.side).second) continue;
      for (const int element : elements_in(sides.set.empty() ? single : set->second))
        add_to_surface(model_.elements[element], sides, label);
    }
  }

  /// A surface of the same name says more exactly which faces are meant.
  void add_node_sets() {
    for (auto& [key, set] : model_.node_sets)
      if (!model_.surfaces.contains(key)) slice_.node_sets.push_back({set.name, 0, std::move(set.members)});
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
