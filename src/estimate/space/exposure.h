#pragma once

#include <functional>

#include "estimate/space/reported_field.h"

namespace lobatto {

/// How an answer is exposed to the error of the solution. All but `add_local_shares` is the same on every rank.
struct Exposure {
  double scale = 0;  ///< as ErrorEstimate::scale
  /// If the adjoint is resolved as well as the solution, the whole mesh causes an error of this size times the relative
  /// error of the energy.
  double size = 0;
  bool is_own_adjoint = false;  ///< as an energy or an eigenvalue is
  double local = 0;             ///< what the cells where the answer is read add to that
  std::function<void(double factor, CellNumbers& shares)> add_local_shares = nullptr;
  std::vector<double> weights{};  ///< [entry]: its part of the error; 0 if it is exact
  Location place{};               ///< of a probe or an extreme
};

/// A conductance or a capacitance.
bool is_port_matrix(const Answer& answer);

/// Collective, and throws on every rank.
Exposure exposure_of(const Answer& answer, const Evidence& evidence, const CellErrors& errors);

}  // namespace lobatto
