#include "solvers/schwarz/schwarz.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/loops/schwarz.h"
#include "kernels/loops/smoothing.h"
#include "solvers/preconditioners/lanczos.h"
#include "solvers/preconditioners/preconditioner.h"
#include "solvers/schwarz/overlap.h"

namespace lobatto {
namespace {

/// Short and long ones in turn, so that no partial product grows large. The range widens with the steps so that all of
/// it is damped about as much, to 2/3: it is the slow modes below it that set the number of iterations.
template <class Real>
std::vector<Real> step_lengths(int steps, double highest) {
  const double lowest = highest / (4 * steps * steps);
  std::vector<Real> lengths;
  for (int step = 0; step < steps; ++step) {
    const int root = step % 2 == 0 ? steps - 1 - step / 2 : step / 2;
    const double sine = std::sin(std::numbers::pi * (root + 0.5) / (2 * steps));
    lengths.push_back(static_cast<Real>(1 / (lowest + (highest - lowest) * sine * sine)));
  }
  return lengths;
}

}  // namespace

template <class Real>
Schwarz<Real>::Schwarz(const Form& form, const schwarz::CellSolves& solves, int steps)
    : matrix_(form),
      solves_(solves.exact),
      diagonal_(form),
      box_diagonals_(std::in_place, solves.diagonal, Usage::once),
      steps_(steps) {}

template <class Real>
void Schwarz<Real>::prepare(int lanczos_steps) {
  product_ = solves_.test().template zeros<Real>();
  correction_ = solves_.test().template zeros<Real>();
  find_scale();
  solves_.prepare();  // while the diagonals still hold the FP64 data that this may round
  diagonal_.reset();
  box_diagonals_.reset();

  lengths_ = step_lengths<Real>(steps_, 1.1 * largest_eigenvalue(lanczos_steps));
}

template <class Real>
void Schwarz<Real>::find_scale() {
  const Array<Real> inverse_diagonal = inverse_of<Real>(diagonal_->assemble(), matrix_.test());
  const Dofs& grown = solves_.test();
  Device& device = grown.device();
  Array<double> ones(device, grown.size());
  Array<double> sums(device, grown.size());
  device.for_each(ones.size(), kernels::FillWithOnes{{}, ones.data()});
  box_diagonals_->apply_to_all_rows(ones, sums);
  scale_ = Array<Real>(device, inverse_diagonal.size());
  device.for_each(scale_.size(), kernels::RootOfRatio<Real>{{}, scale_.data(), inverse_diagonal.data(), sums.data()});

  matrix_.apply_to_all_rows(scale_, product_);
  device.for_each(scale_.size(), kernels::DampPeaks<Real>{{}, scale_.data(), product_.data(), inverse_diagonal.data()});
}

// Of Z A Z S, which is symmetric in the inner product of S.
template <class Real>
double Schwarz<Real>::largest_eigenvalue(int steps) {
  Dofs& dofs = matrix_.test();
  Device& device = dofs.device();
  Array<Real> current = solves_.test().template noise<Real>();
  Array<Real> previous = solves_.test().template zeros<Real>();
  dofs.zero_fixed(current);
  const auto measure = [&] {
    solve_on_cells(current);
    return std::sqrt(std::max(0.0, dofs.dot(current, correction_)));
  };
  return largest_by_lanczos(measure(), steps, [&](double norm, double coupling) {
    const auto shrink = static_cast<Real>(1 / norm);
    device.for_each(dofs.size(),
                    kernels::Precondition<Real>{{}, correction_.data(), shrink, scale_.data(), correction_.data()});
    matrix_.apply_to_all_rows(correction_, product_);
    const double diagonal = dofs.dot(correction_, product_);
    device.for_each(
        dofs.size(),
        kernels::Combine<Real>{
            {}, static_cast<Real>(-diagonal / norm), current.data(), static_cast<Real>(-coupling), previous.data()});
    device.for_each(dofs.size(), kernels::ScaledStep<Real>{{}, previous.data(), 1, scale_.data(), product_.data()});
    current.swap(previous);
    return LanczosRow{diagonal, measure()};
  });
}

template <class Real>
void Schwarz<Real>::solve_on_cells(Array<Real>& vector) {
  if (schwarz::overlap_layers(matrix_.test().space().degree) > 0) solves_.test().spread_owned(vector);
  solves_.apply_to_all_rows(vector, correction_);
}

template <class Real>
void Schwarz<Real>::step(const Array<Real>& b, Array<Real>& x, Real length) {
  matrix_.apply_to_all_rows(x, product_);  // the scale is 0 in the fixed ones
  x.device().for_each(x.size(), kernels::ScaledResidual<Real>{{}, product_.data(), b.data(), scale_.data()});
  solve_on_cells(product_);
  x.device().for_each(x.size(), kernels::ScaledStep<Real>{{}, x.data(), length, scale_.data(), correction_.data()});
}

template <class Real>
void Schwarz<Real>::smooth_from_zero(const Array<Real>& b, Array<Real>& x) {
  x.device().for_each(x.size(), kernels::Precondition<Real>{{}, product_.data(), 1, scale_.data(), b.data()});
  solve_on_cells(product_);
  x.device().for_each(x.size(),
                      kernels::Precondition<Real>{{}, x.data(), lengths_[0], scale_.data(), correction_.data()});
  for (std::size_t i = 1; i < lengths_.size(); ++i) step(b, x, lengths_[i]);
}

template <class Real>
void Schwarz<Real>::smooth(const Array<Real>& b, Array<Real>& x) {
  for (const Real length : lengths_) step(b, x, length);
}

template <class Real>
const Array<Real>& Schwarz<Real>::residual(const Array<Real>& b, const Array<Real>& x) {
  matrix_.apply(x, product_);
  x.device().for_each(x.size(), kernels::Combine<Real>{{}, 1, b.data(), -1, product_.data()});
  return product_;
}

template class Schwarz<double>;
template class Schwarz<float>;

}  // namespace lobatto
