#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "mesh/read/abaqus/abaqus_elements.h"

namespace lobatto::foreign {

/// What an Abaqus file says of a part, or of the whole model.
struct AbaqusModel {
  struct Element {
    std::int64_t number = 0;
    int line = 0;
    const AbaqusType* type = nullptr;
    std::size_t first_node = 0;

    const ElementLayout& layout() const { return type->layout.value(); }
  };

  struct Set {
    std::string name;
    std::vector<std::int64_t> members;
    Place place;
    bool may_lack = false;  ///< a range may span numbers that are not in use
    bool is_internal = false;
    std::string made_from{};  ///< the key of an element set whose nodes it has
  };
  using Sets = std::map<std::string, Set>;

  /// A side of the elements in a set, or else of those from `first` to `last`.
  struct Sides {
    std::string set;
    std::int64_t first = 0, last = 0;
    std::string label;
    Place place;
  };
  struct Surface {
    std::string name;
    std::vector<Sides> sides{};
    std::string unsupported{};  ///< what it is, if we cannot read it
  };

  struct Section {
    std::string set;
    std::string size;  ///< the thickness or the cross-section, in words that are equal where those are
    Place place;
  };

  std::vector<std::int64_t> node_numbers;
  std::vector<Point> points;
  std::vector<Element> elements;
  std::vector<std::int64_t> element_nodes;
  /// By name in lower case.
  Sets node_sets, element_sets;
  std::map<std::string, Surface> surfaces;
  std::vector<Section> sections;
  std::set<std::string> nodal_sizes;  ///< up to two that differ

  std::span<const std::int64_t> nodes_of(const Element& element) const {
    return std::span(element_nodes).subspan(element.first_node, element.layout().size());
  }
};

/// Its sets and surfaces become groups.
MeshSlice slice_of(AbaqusModel model, const std::string& file);

}  // namespace lobatto::foreign
