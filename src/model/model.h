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
                 std::unique_ptr<TransientProblem>, std::unique_ptr<LoadPathProblem>, std::unique_ptr<ModalProblem>,
                 std::unique_ptr<PrestressedProblem>, std::unique_ptr<BucklingProblem>,
                 std::unique_ptr<HarmonicProblem>>;

/// A physics bound to a mesh. A model has no unknowns and no device memory, so a dry run can afford to make one. It
/// must outlive everything that it returns. All methods are collective, and throw on every rank.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  virtual Observables observables() const = 0;

  /// The cell matrices that the physics uses. The case's quadrature must not leave any of them singular.
  virtual std::vector<CellMatrix> cell_matrices() const = 0;

  /// Throws an Error for the first coefficient or fixed value that is out of range, sampled at `points` points along
  /// each direction of a cell. This is slow, so it is called up front only by a dry run, and for later stages on a
  /// small mesh; a run detects bad values on the device.
  virtual void check_values(int points) const = 0;

  virtual Needs needs() const = 0;

  /// Makes the equations at the case's degree, for the case's analysis, and starts compiling their kernels.
  virtual AnySystem discretize(Backend& backend) const = 0;

  /// For a solution that has been read from a checkpoint: works out whatever else the model's fields depend on.
  virtual void complete(const Solution& /*solution*/, Backend& /*backend*/) const {}
};

}  // namespace lobatto
