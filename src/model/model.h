#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "model/binding/quadrature_check.h"
#include "model/fields/observables.h"
#include "model/needs.h"
#include "model/systems/linear.h"
#include "model/systems/load_path.h"
#include "model/systems/modal.h"
#include "model/systems/nonlinear.h"
#include "model/systems/transient.h"

namespace lobatto {

/// A system, whose kind decides the analysis that runs it.
using AnySystem =
    std::variant<std::unique_ptr<LinearProblem>, std::unique_ptr<FitProblem>, std::unique_ptr<NonlinearProblem>,
                 std::unique_ptr<TransientProblem>, std::unique_ptr<LoadPathProblem>, std::unique_ptr<ModalProblem>>;

/// A physics bound to a mesh. It has no unknowns and nothing on a device, so a dry run can afford one. It must outlive
/// all that it returns. Everything is collective; so are the errors.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  virtual Observables observables() const = 0;

  /// The matrices that the case's quadrature must not leave singular.
  virtual std::vector<CellMatrix> cell_matrices() const = 0;

  /// Throws an Error for the first coefficient or fixed value that is out of its range, at `points` points along each
  /// direction of a cell. It is slow: a run leaves this to the device, and a dry run calls it.
  virtual void check_values(int points) const = 0;

  virtual Needs needs() const = 0;

  /// The equations at the case's degree, for the case's analysis. Starts compiling.
  virtual AnySystem discretize(Backend& backend) const = 0;
};

}  // namespace lobatto
