#pragma once

#include <span>

#include "model/fields/observables.h"
#include "model/scalar/scalar_model.h"
#include "model/supports/load_integrals.h"

namespace lobatto {

/// Boundary loads that take flow out of the body, as convection does.
struct FaceLosses {
  EntityIndex faces{};
  LoadIntegrals::Density density = nullptr;  ///< the loss per area
  bool varies_in_space = false;
};

/// Binds reports of the flow that leaves through each entry's groups. The flow is what the loads take from the groups'
/// faces, by the operator's own quadrature, plus the groups' part of the reactions at fixed nodes. Flows therefore
/// balance the sources as closely as the solve has converged. The model must outlive the result. Collective, and throws
/// on every rank.
Reports bind_outflows(std::span<const ReportEntry> entries, const ScalarModel& model, MaterialTensors tensors,
                      int quadrature, FaceLosses losses = {});

}  // namespace lobatto
