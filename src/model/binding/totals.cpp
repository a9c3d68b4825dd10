#include "model/binding/totals.h"

#include <fmt/core.h>

#include "model/sampling/mapped_points.h"

namespace lobatto {

Expression spread_total(const Expression& total, const Mesh& mesh, std::span<const Batch> batches, int count,
                        std::string_view if_varying) {
  if (total.depends_on(kernels::variable_x) || total.depends_on(kernels::variable_y) ||
      total.depends_on(kernels::variable_z))
    throw input_error(total.place(), fmt::format("{} is a total, so it cannot depend on x, y or z", total.key()),
                      if_varying);
  const double size = total_measure(mesh, batches, count);
  const bool has_members = mesh.is_axisymmetric && mesh.communicator.any(!batches.empty());
  if (!(size > 0) && has_members)
    throw input_error(
        total.place(),
        fmt::format("these faces lie on the axis and have no area, so the {} has nowhere to go", total.key()),
        "Name faces away from the axis, or give it to `points` on the axis.");
  if (!(size > 0))
    throw input_error(total.place(), fmt::format("this entry covers nothing, so its {} has nowhere to go", total.key()),
                      "Check its groups, or remove it.");
  return total.times(1 / size);
}

}  // namespace lobatto
