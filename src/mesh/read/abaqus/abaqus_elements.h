#pragma once

#include <optional>
#include <string>

#include "mesh/read/element_layout.h"

namespace lobatto::foreign {

struct AbaqusType {
  /// It decides what the labels of a surface mean.
  enum class Family {
    solid,
    plane,
    shell,
    beam,
    link,
    rigid,  ///< a face or an edge of a tool
    other,  ///< springs, masses, connectors and the like
  };

  Family family = Family::other;
  std::optional<ElementLayout> layout{};  ///< none for `other`
  bool is_axisymmetric = false;

  bool is_part_of_a_body() const { return family < Family::rigid; }
};

/// For a type such as C3D20R; an input error if it cannot be read. meshio names a shape by the last type that it knows
/// of that shape, whatever that type is for.
AbaqusType abaqus_type(const std::string& type, bool is_from_meshio, const Place& place);

}  // namespace lobatto::foreign
