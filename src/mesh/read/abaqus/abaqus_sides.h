#pragma once

#include <string>

#include "mesh/read/abaqus/abaqus_elements.h"

namespace lobatto::foreign {

/// What a label of *SURFACE, such as S1 or SPOS, picks from an element.
struct SideLabel {
  enum class Kind {
    side,         ///< one face, edge or end
    free_sides,   ///< those that no other element has
    element,      ///< a shell or a beam itself
    unsupported,  ///< Abaqus has the label, but we cannot read it
    unknown,
  };

  Kind kind = Kind::unknown;
  int side = 0;  ///< from 1
};

/// `label` is in lower case, and may be empty. CalculiX's labels count too.
SideLabel side_label(const std::string& label, const AbaqusType& type);

/// For a message, such as "S1 to S6".
std::string side_labels(const AbaqusType& type);

}  // namespace lobatto::foreign
