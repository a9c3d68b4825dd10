#pragma once

#include "analysis/result.h"
#include "model/model.h"

namespace lobatto {

/// Discretizes the model and runs the analysis that its system calls for. If the run finds no answer, the result has
/// the failure; other errors are thrown. The model must outlive the result. Collective, and throws on every rank.
Result analyse(const Case& input, const Model& model, Backend& backend, Observer& observer);

}  // namespace lobatto
