#pragma once

#include <functional>
#include <span>

#include "model/fields/observables.h"
#include "model/scalar/scalar_model.h"
#include "model/supports/load_integrals.h"

namespace lobatto {

/// Loads on faces that take some of the flow out of the body, as convection does.
struct FaceLosses {
  EntityIndex faces{};
  /// Fills in the loss per area. It is given `faces` too, to look the face up in.
  std::function<void(const EntityIndex& faces, const FaceState& face, std::span<Point> densities)> density = nullptr;
};

/// The flow that leaves through each entry's groups: what the loads take from their faces, by the operator's own rule,
/// and their share of the reactions at fixed nodes. So flows balance the sources as closely as the solve has converged.
/// The model must outlive the result. Collective; so are its errors.
Reports bind_outflows(std::span<const ReportEntry> entries, const ScalarModel& model, MaterialTensors tensors,
                      int quadrature, FaceLosses losses = {});

}  // namespace lobatto
