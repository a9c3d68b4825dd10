#pragma once

#include <functional>
#include <span>

#include "model/fields/observables.h"
#include "model/scalar/scalar_model.h"
#include "model/supports/load_integrals.h"

namespace lobatto {

/// Boundary loads that take flow out of the body, as convection does.
struct FaceLosses {
  EntityIndex faces{};
  /// Fills in the loss per area at each point of a face. It is passed `faces`, to look up the face's loads.
  std::function<void(const EntityIndex& faces, const FaceState& face, std::span<Point> densities)> density = nullptr;
};

/// Binds reports of the flow that leaves through each entry's groups. The flow is what the loads take from the groups'
/// faces, by the operator's own quadrature, plus the groups' part of the reactions at fixed nodes. Flows therefore
/// balance the sources as closely as the solve has converged. The model must outlive the result. Collective, and throws
/// on every rank.
Reports bind_outflows(std::span<const ReportEntry> entries, const ScalarModel& model, MaterialTensors tensors,
                      int quadrature, FaceLosses losses = {});

}  // namespace lobatto
