#pragma once

#include <vector>

#include "operators/form.h"

namespace lobatto {

/// Terms of a heat model's residual. Applying `residual` to a rise also stores the factors of the Jacobian's parts,
/// which are then the derivative at that rise.
struct HeatBalance {
  Form residual;
  std::vector<SubOperator> jacobian{};
  std::vector<SubOperator> second_order{};  ///< the Jacobian's further parts, in second derivatives
  std::vector<SubOperator> melting{};       ///< those of `jacobian` that are the latent heat at nodes
  Form storage;                             ///< the heat storage term of the residual
  Form feedback;  ///< a load: the heat that the Jacobian's negative slopes release for a rise of 1

  /// Adds a residual term whose last inputs and first outputs are these active fields, and returns its Jacobian, whose
  /// law the caller sets.
  SubOperator& add(SubOperator part, const std::vector<Binding>& fields);
};

/// Room for the point data that one output of a part's law writes.
Binding room_for_output(Backend& backend, const SubOperator& part, std::size_t output);

}  // namespace lobatto
