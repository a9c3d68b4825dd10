#include "solvers/feedback.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

#include "operators/vector_updates.h"

namespace lobatto {
namespace {

/// Write the whole Jacobian as J - P, with the solver's J. This is the inverse of J times P: what a disturbance adds to
/// itself. P comes from a difference of residuals.
class FeedbackMap {
 public:
  FeedbackMap(NonlinearSystem& system, LinearSolver& solver, const Array<double>& x)
      : system_(&system),
        solver_(&solver),
        dofs_(&solver.matrix().test()),
        x_(&x),
        step_(std::max(1e-4, std::sqrt(solver.settings().rtol)) * two_norm(*dofs_, x)),
        base_(dofs_->zeros<double>()),
        response_(dofs_->zeros<double>()) {
    system.residual(x, base_);
  }

  /// For a disturbance of length 1. False if it cannot be told.
  bool apply(const Array<double>& disturbance, Array<double>& image) {
    image.copy_from(*x_);
    add_multiple(image, step_, disturbance);
    system_->residual(image, response_);
    blend(response_, 1 / step_, base_, -1 / step_);
    solver_->matrix().apply(disturbance, image);
    add_multiple(response_, 1, image);
    dofs_->zero_fixed(response_);
    return std::isfinite(one_norm(*dofs_, response_)) && solver_->solve(response_, image, 1e-4).converged;
  }

  void restore() { system_->residual(*x_, base_); }

 private:
  NonlinearSystem* system_;
  LinearSolver* solver_;
  Dofs* dofs_;
  const Array<double>* x_;
  double step_;
  Array<double> base_, response_;
};

struct Gain {
  double largest = 0;  ///< the real part of the rightmost eigenvalue
  bool is_settled = false;
};

/// `hessenberg` has one row more than it has columns.
Gain gain_of(const Eigen::MatrixXd& hessenberg) {
  const Eigen::Index count = hessenberg.cols();
  const Eigen::EigenSolver<Eigen::MatrixXd> ritz(hessenberg.topRows(count));
  Eigen::Index rightmost = 0;
  const double largest = ritz.eigenvalues().real().maxCoeff(&rightmost);
  const double miss = hessenberg(count, count - 1) * std::abs(ritz.eigenvectors()(count - 1, rightmost));
  const bool is_weak = ritz.eigenvalues().cwiseAbs().maxCoeff() < 0.35;
  return {largest, count >= 3 && (is_weak || (count >= 6 && miss < 0.02 * std::abs(1 - largest)))};
}

}  // namespace

// Arnoldi's method, from noise: a symmetric solution is often unstable only to disturbances that are not.
bool has_growing_feedback(NonlinearSystem& system, LinearSolver& solver, const Array<double>& x) {
  constexpr int most_steps = 16;
  Dofs& dofs = solver.matrix().test();
  if (!std::isnormal(two_norm(dofs, x))) return false;
  FeedbackMap map(system, solver, x);
  std::vector<Array<double>> basis;
  Array<double> next = dofs.noise<double>();
  double length = two_norm(dofs, next);
  Eigen::MatrixXd hessenberg = Eigen::MatrixXd::Zero(most_steps + 1, most_steps);
  Gain gain;
  for (int step = 0; step < most_steps && !gain.is_settled && length > 1e-9; ++step) {
    rescale(next, 1 / length);
    basis.push_back(std::exchange(next, dofs.zeros<double>()));
    if (!map.apply(basis.back(), next)) break;
    for (int i = 0; i <= step; ++i) {
      hessenberg(i, step) = dofs.dot(basis[i], next);
      add_multiple(next, -hessenberg(i, step), basis[i]);
    }
    hessenberg(step + 1, step) = length = two_norm(dofs, next);
    gain = gain_of(hessenberg.topLeftCorner(step + 2, step + 1));
  }
  map.restore();
  return dofs.communicator().any(gain.largest >= 1);
}

}  // namespace lobatto
