#include "solvers/eigen/definiteness.h"

#include <cmath>
#include <vector>

#include "operators/vector_updates.h"
#include "solvers/krylov/conjugate_gradients.h"

namespace lobatto {
namespace {

/// Keeps conjugate gradients among the vectors that are orthogonal to some modes, and that a condensation allows.
class Deflation final : public Preconditioner {
 public:
  Deflation(const Dofs& dofs, Preconditioner* inner, Condensation* condensation)
      : dofs_(&dofs), inner_(inner), condensation_(condensation) {}

  void exclude(VectorBlock modes, Operator<double>& mass) {
    modes_ = modes;
    for (const Array<double>& mode : modes) mass.apply(mode, inertias_.emplace_back(dofs_->zeros<double>()));
  }

  void prepare() override {}
  void apply(const Array<double>& r, double size, Array<double>& z) override {
    inner_ ? inner_->apply(r, size, z) : z.copy_from(r);
    if (condensation_) condensation_->extend(z);
    for (std::size_t i = 0; i < modes_.size(); ++i) add_multiple(z, -dofs_->dot(inertias_[i], z), modes_[i]);
  }

  /// The multipliers' rows would be magnified into forces that swamp the rest.
  void project_noise(Array<double>& r) const {
    if (condensation_) condensation_->clear(r);
    project_residual(r);
  }

  /// Takes out the forces that do no work on those vectors.
  void project_residual(Array<double>& r) const {
    if (condensation_) condensation_->condense(r);
    for (std::size_t i = 0; i < modes_.size(); ++i) add_multiple(r, -dofs_->dot(modes_[i], r), inertias_[i]);
  }

 private:
  const Dofs* dofs_;
  Preconditioner* inner_;
  Condensation* condensation_;
  VectorBlock modes_;
  std::vector<Array<double>> inertias_;  ///< the mass times each mode
};

// While conjugate gradients meet only positive energies, their residual polynomial has only positive roots, so it
// cannot lower the residual's component along an eigenvector with a negative eigenvalue. Noise has a component of
// about 1 along any vector, and the iteration goes on until the whole residual is far smaller than that.
Definiteness search_negative_energy(Operator<double>& matrix, Preconditioner* preconditioner,
                                    const Deflation* deflation, int max_iterations,
                                    std::optional<Array<double>>* witness = nullptr) {
  constexpr double least_component = 5e-5;
  Dofs& dofs = matrix.test();
  Array<double> residual = dofs.noise<double>();
  if (deflation) deflation->project_noise(residual);
  Array<double> solution = dofs.zeros<double>();
  ConjugateGradients iteration(matrix, preconditioner);
  double norm = std::sqrt(dofs.dot(residual, residual));
  iteration.restart(norm);
  for (int taken = 0; !(norm <= least_component); ++taken) {
    if (taken == max_iterations) return Definiteness::undecided;
    if (!iteration.iterate(solution, residual)) {
      if (!iteration.has_met_negative_energy()) return Definiteness::undecided;
      if (witness) *witness = iteration.release_direction();
      return Definiteness::indefinite;
    }
    if (deflation) deflation->project_residual(residual);
    norm = deflation ? std::sqrt(dofs.dot(residual, residual)) : iteration.residual_norm();
  }
  return Definiteness::positive;
}

}  // namespace

Definiteness definiteness_of(Operator<double>& matrix, Preconditioner* preconditioner, int max_iterations,
                             Condensation* condensation) {
  if (condensation == nullptr) return search_negative_energy(matrix, preconditioner, nullptr, max_iterations);
  Deflation deflation(matrix.test(), preconditioner, condensation);
  return search_negative_energy(matrix, &deflation, &deflation, max_iterations);
}

Definiteness definiteness_beyond(VectorBlock modes, Operator<double>& mass, Operator<double>& matrix,
                                 Preconditioner* preconditioner, int max_iterations, Condensation* condensation,
                                 std::optional<Array<double>>* witness) {
  Deflation deflation(matrix.test(), preconditioner, condensation);
  deflation.exclude(modes, mass);
  return search_negative_energy(matrix, &deflation, &deflation, max_iterations, witness);
}

}  // namespace lobatto
