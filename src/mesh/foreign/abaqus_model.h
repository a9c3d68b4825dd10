#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "mesh/foreign/element_layout.h"

namespace lobatto::foreign {

/// What an Abaqus file says of a part, or of the whole model.
struct AbaqusModel {
  struct Element {
    std::int64_t number = 0;
    int line = 0;
    const ElementLayout* layout = nullptr;  ///< null if it is no part of a body
    std::size_t first_node = 0;
  };

  struct Set {
    std::string name;
    std::vector<std::int64_t> members;
    Place place;
    bool may_lack = false;  ///< a range may span numbers that are not in use
    bool is_internal = false;
  };
  using Sets = std::map<std::string, Set>;

  /// A side of one element, or of those in a set.
  struct Sides {
    std::string set;
    std::int64_t element = 0;
    std::string side;
    Place place;
  };
  struct Surface {
    std::string name;
    std::vector<Sides> sides;
  };

  std::vector<std::int64_t> node_numbers;
  std::vector<Point> points;
  std::vector<Element> elements;
  std::vector<std::int64_t> element_nodes;
  /// By name in lower case.
  Sets node_sets, element_sets;
  std::map<std::string, Surface> surfaces;

  std::span<const std::int64_t> nodes_of(const Element& element) const {
    return std::span(element_nodes).subspan(element.first_node, element.layout->size());
  }
};

/// Its sets and surfaces become groups.
MeshSlice slice_of(AbaqusModel model, const std::string& file);

}  // namespace lobatto::foreign
