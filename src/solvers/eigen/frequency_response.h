#pragma once

#include <complex>
#include <functional>
#include <random>
#include <span>
#include <vector>

#include "solvers/eigen/subspace.h"
#include "solvers/linear_solver.h"

namespace lobatto {

/// (K + i omega C - omega² M) u = f, with u given at the fixed entries. C is mass M + stiffness K, or else gives every
/// mode the same `ratio` of its critical damping. All are in the units of the forms.
struct DrivenSystem {
  LinearSolver* solver;  ///< for K + shift M, and prepared
  Operator<double>* mass;
  double shift = 0;
  Array<double> load;     ///< f, in every row
  Array<double> lifting;  ///< what the solver's operator gives for the fixed values alone, with those values
  struct {
    double mass = 0, stiffness = 0, ratio = 0;
  } damping;
  /// For a saddle point, as in SaddleEigenproblem. All solutions meet its constraint, and among them it is definite.
  std::function<void(Array<double>&)> zero_multipliers = nullptr;
};

/// The responses at many frequencies, as combinations of one real basis. That grows by static solves for the residual,
/// until the residual is small at every frequency. Everything is collective.
class FrequencyResponse {
 public:
  FrequencyResponse(DrivenSystem system, std::vector<double> omegas);

  /// The residual that is held to rtol is in the energy norm, relative to each response. The iterations are those of
  /// all the solves.
  SolveResult solve();
  int basis_size() const { return space_.size(); }

  /// Whether a frequency is so near to an undamped natural one that no digit of its response is sure.
  bool is_singular_at(int frequency) const;

  /// The real and the imaginary part of u, at each of some consecutive frequencies.
  std::vector<Array<double>> displacements(int first, int count);
  /// Likewise, the left-hand side less f in every row, which is the force of the supports.
  std::vector<Array<double>> residuals(int first, int count);

 private:
  using Complex = std::complex<double>;

  /// A vector of forces: A x + M y + of_lifting (A, M) u_g + of_load f. A is the solver's operator and u_g the lifting,
  /// and x and y are by their coefficients in the Ritz vectors.
  struct Forces {
    Eigen::VectorXd x, y;
    double lifting_x = 0, lifting_y = 0, load = 0;
  };

  /// The equations at one frequency are (stiffness A + mass M) u = f, with the modal damping besides.
  struct Factors {
    Complex stiffness, mass;
  };
  Factors factors_at(double omega) const;
  /// The modal damping force, over the mass and the displacement.
  Complex modal_damping(double omega, int mode) const;
  Complex dynamic_stiffness(double omega, int mode) const;
  /// In the Ritz vectors.
  std::vector<Complex> coefficients_at(double omega) const;

  /// Adds the real part of `weight` times the residual at a frequency.
  void add_residual(double omega, std::span<const Complex> coefficients, Complex weight, Forces& sum) const;
  Forces no_forces() const;
  /// In every row. `floor`, if given, is set to the round-off in its energy norm.
  Array<double> evaluate(const Forces& forces, double* floor = nullptr);

  /// A random combination of the residuals at all frequencies, each over the size of its response.
  Forces mixed_residual();
  /// Solves for the forces and extends the basis. Returns the forces' energy norm, or NaN after a failure.
  double extend(Array<double> forces, SolveResult& total);
  /// Takes some steps of Lanczos's method. False after a failure.
  bool extend_by_inertia(int steps, SolveResult& total);
  /// Grows the basis until the residual is small.
  StopReason converge(SolveResult& total);
  void keep_free_rows(Array<double>& forces) const;
  void project();
  double tolerance() const;

  DrivenSystem system_;
  std::vector<double> omegas_;
  Dofs* dofs_;
  Subspace space_;
  std::vector<Array<double>> sources_;  ///< f and M u_g, in the free rows
  double lifting_energy_ = 0;
  SmallSpectrum ritz_;       ///< of M x = value A x
  SmallMatrix modal_loads_;  ///< [Ritz vector][source]
  std::mt19937 random_{1};   // NOLINT(cert-msc32-c, cert-msc51-cpp): runs must repeat
};

}  // namespace lobatto
