#pragma once

#include "operators/form.h"

namespace lobatto {

/// The same term, with its given fields as the last inputs of its law.
SubOperator with_given_fields_as_inputs(SubOperator part);

}  // namespace lobatto
