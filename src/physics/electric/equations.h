#pragma once

#include "model/forms/diffusion.h"
#include "model/scalar/contact.h"
#include "model/systems/linear.h"
#include "physics/electric/model.h"

namespace lobatto {

/// -div K grad V = f, with V fixed on all the conductors of a circuit. The model and the circuit must outlive it.
template <class Base>
class PotentialEquations : public Base {
 public:
  PotentialEquations(const ElectricModel& model, const Circuit& circuit, Backend& backend);

  Dofs& dofs() const override { return *finest_->dofs; }
  double scale() const override { return scale_; }
  void explain_bad_numbers() const override;

  LinearSystem matrix() override;
  Array<double> load() override;
  RefinedSolution refine(LinearSolver& solver, const Array<double>& b, Loading loading, Array<double> x) override;

  const FixedNodes& fixed() const { return renewed_ ? *renewed_ : finest_->fixed; }
  /// Evaluates the fixed voltages again.
  void read_voltages();

 private:
  /// A level of multigrid, whose contacts are softened.
  Form approximation(int degree);

  const ElectricModel* model_;
  const Circuit* circuit_;
  int points_;
  ScalarSpaces spaces_;
  const ScalarSpaces::Level* finest_;
  double scale_;
  Diffusion diffusion_;
  CellMetrics metrics_;
  SoftContacts soft_contacts_;
  std::optional<FixedNodes> renewed_;
};

extern template class PotentialEquations<LinearEquations>;
extern template class PotentialEquations<LinearProblem>;

}  // namespace lobatto
