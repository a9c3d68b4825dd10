#include "solvers/eigen/search_space.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "kernels/loops/eigen.h"

namespace lobatto {
namespace {

// Bounds on the eigenvalues of the Gram matrix of unit vectors. If all are above the first, the vectors need not be
// made orthogonal. A direction whose eigenvalue is below the second is round-off.
constexpr double well_apart = 1e-4;
constexpr double dependent = 1e-13;

/// The iteration amplifies what a projection has left of the null space, so the whole basis is projected this often.
constexpr int iterations_between_projections = 10;

}  // namespace

SearchSpace::SearchSpace(const Eigenproblem& problem, int width)
    : problem_(&problem),
      dofs_(problem.stiffness.test.get()),
      width_(width),
      stiffness_(problem.stiffness),
      mass_(problem.mass) {}

double SearchSpace::start(Array<double> diagonal, std::vector<Array<double>> guesses) {
  diagonal_ = std::move(diagonal);
  basis_ = new_vectors(*dofs_, 3 * width_);
  spares_ = new_vectors(*dofs_, 2 * width_);
  for (; size_ < width_; ++size_) fill_with_balanced_noise(*dofs_, diagonal_, size_, basis_[size_]);
  stiffness_.apply(basis_[0], spares_[0]);
  mass_.apply(basis_[0], spares_[1]);
  const double highest = dofs_->dot(basis_[0], spares_[0]) / dofs_->dot(basis_[0], spares_[1]);
  if (!(std::isnormal(highest) && highest > 0)) throw BadDiagonal();

  unit_ = highest;
  for (int i = 0; i < std::min<int>(width_, std::ssize(guesses)); ++i) basis_[i].swap(guesses[i]);
  project(columns(0, size_));
  if (!condition_directions(0)) throw BadDiagonal();
  choose_ritz_vectors({});
  assess();
  return highest;
}

bool SearchSpace::improve(const std::vector<int>& active, Preconditioner* preconditioner) {
  const int first = size_;
  const VectorBlock directions = columns(first, static_cast<int>(active.size()));
  size_ += static_cast<int>(active.size());
  std::vector<const Array<double>*> residuals;
  std::vector<double> norms;
  for (const int pair : active) {
    residuals.push_back(&spares_[pair]);
    norms.push_back(residual_norms_[pair]);
  }
  if (preconditioner) preconditioner->apply_to_each(residuals, norms, directions);
  residual_energies_.clear();
  for (std::size_t i = 0; i < active.size(); ++i) {
    if (!preconditioner) directions[i].copy_from(*residuals[i]);
    residual_energies_.push_back(preconditioner ? dofs_->dot(*residuals[i], directions[i]) / pairs_[active[i]].mass
                                                : 0);
  }
  project(columns(first, size_ - first));
  if (!condition_directions(may_carry_products(active) ? first : ritz_count_)) return false;
  choose_ritz_vectors(active);
  if (++iterations_ % iterations_between_projections == 0) project(columns(0, size_));
  assess();
  return true;
}

std::vector<Array<double>> SearchSpace::release() {
  spares_.clear();
  basis_.resize(ritz_count_);
  return std::move(basis_);
}

void SearchSpace::project(VectorBlock vectors) const {
  for (Array<double>& vector : vectors) {
    dofs_->zero_fixed(vector);
    if (problem_->project) problem_->project(vector);
  }
}

void SearchSpace::transform(int first, const SmallMatrix& coefficients) {
  const int count = static_cast<int>(coefficients.cols());
  combine_columns(*dofs_, columns(0, size_), coefficients, spares(0, count));
  size_ = first + count;
  for (SmallMatrix* products : {&stiffness_products_, &mass_products_}) products->conservativeResize(size_, size_);
  for (int i = first; i < size_; ++i) basis_[i].swap(spares_[i - first]);
}

void SearchSpace::measure(int first, VectorBlock stiffness_images, VectorBlock mass_images) {
  const auto extend = [&](Operator<double>& matrix, VectorBlock images, SmallMatrix& products) {
    for (int i = first; i < size_; ++i) matrix.apply(basis_[i], images[i - first]);
    const SmallMatrix added = symmetric_products(*dofs_, columns(0, size_), images);
    if (products.rows() < size_) products.conservativeResize(size_, size_);
    products.block(0, first, size_, size_ - first) = added;
    products.block(first, 0, size_ - first, size_) = added.transpose();
  };
  extend(stiffness_, stiffness_images, stiffness_products_);
  extend(mass_, mass_images, mass_products_);
}

// That saves a third of the applies. Near convergence, the products with the Ritz vectors are too small for it.
bool SearchSpace::may_carry_products(const std::vector<int>& active) const {
  return drift_ < 100 && !problem_->project && std::all_of(active.begin(), active.end(), [&](int i) {
           return pairs_[i].residual > 1e-6 * unit_ && pairs_[i].round_off < 1e-6 * unit_;
         });
}

bool SearchSpace::condition_directions(int first_new) {
  const Communicator& communicator = dofs_->communicator();
  const int held = ritz_count_;
  for (int pass = 0;; ++pass) {
    const int count = size_ - held;
    const int first = pass == 0 ? first_new : held;
    measure(first, spares(0, size_ - first), spares(0, size_ - first));
    if (first == held) drift_ = 1;
    const SmallMatrix gram = inner_products();
    if (!gram.allFinite()) return false;
    if (count == 0 || pass == 2) return true;

    // After the first pass they should have length 1 already, and one that is far shorter was round-off.
    SmallMatrix apart = normalising(gram, pass == 0 ? size_ : held).rightCols(count);
    const SmallMatrix ritz = orthonormalising(gram.topLeftCorner(held, held), communicator);
    const SmallMatrix along = ritz * (ritz.transpose() * (gram.topRows(held) * apart));
    apart.topRows(held) = -along;
    const SmallSpectrum spectrum = spectrum_of(congruent(gram, apart), communicator);
    if (spectrum.values.minCoeff() > well_apart) return true;
    transform(held, apart * orthonormal_combinations(spectrum, pass == 0 ? dependent : well_apart));
    project(columns(held, size_ - held));
  }
}

void SearchSpace::choose_ritz_vectors(const std::vector<int>& active) {
  // The highest eigenvalues of this are unit / (unit + lambda), and those of vectors without mass are 0.
  const SmallMatrix basis = orthonormalising(inner_products(), dofs_->communicator());
  const SmallSpectrum spectrum = spectrum_of(congruent(unit_ * mass_products_, basis), dofs_->communicator());
  int count = 0;
  while (count < std::min<Eigen::Index>(width_, basis.cols()) && spectrum.values[count] > dependent) ++count;
  SmallMatrix ritz = basis * spectrum.vectors.leftCols(count);

  // For modes far below the unit those eigenvalues are all 1 to many digits, so the stiffness must tell them apart.
  int low = 0;
  while (low < count && spectrum.values[low] > 1 - 1e-6) ++low;
  if (low > 1) {
    const SmallMatrix modes = ritz.leftCols(low);
    const SmallMatrix energies = -congruent(stiffness_products_, modes);
    ritz.leftCols(low) = modes * spectrum_of(energies, dofs_->communicator()).vectors;
  }

  const auto steps = std::count_if(active.begin(), active.end(), [&](int pair) { return pair < count; });
  SmallMatrix coefficients = SmallMatrix::Zero(size_, count + (size_ > ritz_count_ ? steps : 0));
  coefficients.leftCols(count) = ritz;
  for (int j = count; j < coefficients.cols(); ++j)
    coefficients.col(j).tail(size_ - ritz_count_) = ritz.col(active[j - count]).tail(size_ - ritz_count_);
  const Eigen::VectorXd uncancelled = coefficients.cwiseAbs2().transpose() * inner_products().diagonal();
  stiffness_products_ = congruent(stiffness_products_, coefficients);
  mass_products_ = congruent(mass_products_, coefficients);
  double growth = 1;
  for (int j = count; j < coefficients.cols(); ++j)
    growth = std::max(growth, uncancelled[j] / std::abs(stiffness_products_(j, j) + unit_ * mass_products_(j, j)));
  drift_ *= growth;
  transform(0, coefficients);
  ritz_count_ = count;
}

void SearchSpace::assess() {
  const int size = std::exchange(size_, ritz_count_);
  measure(0, spares(0, ritz_count_), spares(width_, ritz_count_));
  size_ = size;

  pairs_.clear();
  residual_norms_.clear();
  double next_unit = 0;
  for (int i = 0; i < ritz_count_; ++i) {
    const double mass = mass_products_(i, i);
    const double value = stiffness_products_(i, i) / mass;
    const auto [residual, inertia, force, energy] =
        dofs_->sum(dofs_->size(), kernels::EigenResidual{{},
                                                         spares_[i].data(),
                                                         spares_[width_ + i].data(),
                                                         basis_[i].data(),
                                                         diagonal_.data(),
                                                         value,
                                                         unit_,
                                                         dofs_->owned_size()});
    const double round_off = 20 * std::numeric_limits<double>::epsilon() * unit_ * std::sqrt(force / inertia);
    pairs_.push_back({value, mass, unit_ * std::sqrt(residual / inertia), round_off, energy / mass});
    residual_norms_.push_back(std::max(std::sqrt(residual), std::numeric_limits<double>::min()));
    next_unit = std::max({next_unit, value, 1e-8 * pairs_.back().stiffness});  // well above the noise in x . K x
  }
  if (std::isnormal(next_unit)) unit_ = next_unit;
}

}  // namespace lobatto
