#include "model/forms/mass.h"

#include <fmt/core.h>

#include <stdexcept>

#include "kernels/laws/mass.h"
#include "operators/bound_term.h"

namespace lobatto {

SubOperator mass_part(const std::string& name, const Patch& patch, const Dofs& dofs, const Rule& rule, double scale) {
  const std::string title =
      fmt::format("{} on {}, degree {}", name, name_of(patch.cells()->shape), dofs.space().degree);
  SubOperator factors = with_dimension<0>(patch.dimension(), [&](auto dim) {
    return patch.evaluating<kernels::MassFactor<decltype(dim)::value>>("the factors of " + title, rule, scale);
  });
  const Binding u = active_field(dofs, *patch.cells(), rule);
  SubOperator part{title, patch.cells(), rule, {}, {u, stored(data_from_term(patch.backend(), std::move(factors)))},
                   {u}};
  if (dofs.components() == 1) {
    part.set_linear_law(kernels::StoredMass<1>{});
  } else if (dofs.components() == 2) {
    part.set_linear_law(kernels::StoredMass<2>{});
  } else if (dofs.components() == 3) {
    part.set_linear_law(kernels::StoredMass<3>{});
  } else {
    throw std::logic_error("there is no such mass law");
  }
  return part;
}

SubOperator load_part(const std::string& name, const Patch& patch, const Dofs& dofs, const Rule& rule, double scale) {
  SubOperator part = with_dimension<0>(patch.dimension(), [&](auto dim) {
    return patch.evaluating<kernels::Load<decltype(dim)::value>>(
        fmt::format("{} on {}", name, name_of(patch.cells()->shape)), rule, scale);
  });
  part.outputs = {active_field(dofs, *patch.cells(), rule)};
  return part;
}

}  // namespace lobatto
