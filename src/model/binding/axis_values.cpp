#include "model/binding/axis_values.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "mesh/check/axisymmetry.h"
#include "mesh/groups.h"

namespace lobatto {

void refuse_values_on_axis(std::span<const FixedValue> entries, const Mesh& mesh) {
  if (!mesh.is_axisymmetric) return;
  const auto is_on_axis = [&](const Entity& face) { return lies_on_axis(mesh, face); };
  for (const FixedValue& entry : entries)
    for (const Group* group : entry.groups)
      if (group->dimension == 1 && mesh.communicator.any(std::ranges::any_of(group->members, is_on_axis)))
        throw input_error(entry.value.place(),
                          fmt::format("{} has faces on the axis, which is a line inside the body and can hold no value",
                                      in_quotes(label_of(*group))),
                          "The axis needs no condition, so name only faces beside it; `boundary` leaves it out. Mesh a "
                          "thin wire or bolt with its true radius.");
}

}  // namespace lobatto
