#pragma once

#include <cstdint>
#include <string>

#include "mesh/read/element_layout.h"

namespace lobatto::foreign {

struct ExodusType {
  ElementLayout layout;
  int whole_sides = 0;    ///< the first two sides of a shell or a beam are the element itself, seen from either side
  bool has_size = false;  ///< its first attribute is a thickness or an area
};

/// For a block's type, such as HEX8, in a space of this dimension; an input error if it cannot be read.
ExodusType exodus_type(const std::string& name, std::int64_t nodes, std::int64_t space_dimension, const Place& place);

}  // namespace lobatto::foreign
