// Fields that follow from the gradient g of a scalar solution, and its flux -K g. The model must outlive them.
#pragma once

#include <string>

#include "model/fields/field.h"
#include "model/scalar/scalar_model.h"

namespace lobatto {

/// The field that is the solution itself.
Field scalar_field(const ScalarModel& model, const std::string& name);

/// The vector -K g.
Field flux_field(const ScalarModel& model, MaterialTensors tensors, const std::string& name);

/// K g, and then g: see Observables::flux. `name` is that of the field -K g, if there is one.
Field flux_with_gradient(const ScalarModel& model, MaterialTensors tensors, const std::string& name);

/// `factor` times K g . g.
Field dissipation_field(const ScalarModel& model, MaterialTensors tensors, const std::string& name, double factor);

}  // namespace lobatto
