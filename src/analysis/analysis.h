#pragma once

#include "analysis/result.h"
#include "model/model.h"

namespace lobatto {

/// Discretizes the model and runs the analysis that its system calls for. A run that finds no answer has a failure in
/// its result; other errors are thrown. The model must outlive the result. Collective; so are its errors.
Result analyse(const Case& input, const Model& model, Backend& backend, Observer& observer);

}  // namespace lobatto
