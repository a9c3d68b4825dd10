#include <algorithm>
#include <cstdlib>
#include <deque>
#include <optional>
#include <utility>

#include "kernels/loops/vector.h"
#include "solvers/amg/algebraic_multigrid.h"
#include "solvers/amg/level_matrix.h"
#include "solvers/amg/polynomial_smoother.h"
#include "solvers/edges/auxiliary_spaces.h"

namespace lobatto {
namespace {

using petsc::check;

/// Mapᵀ matrix map, made definite. A node that no edge sees gets a 1.
SparseRows galerkin_product(Mat matrix, Mat map) {
  petsc::Matrix product;
  check(MatPtAP(matrix, map, MAT_INITIAL_MATRIX, PETSC_DEFAULT, product.out()));
  PetscInt size = 0, first = 0, end = 0;
  check(MatGetSize(product.get(), &size, nullptr));
  check(MatGetOwnershipRange(product.get(), &first, &end));
  SparseRows rows;
  rows.global_rows = rows.global_columns = size;
  rows.first_row = first;
  for (PetscInt row = first; row < end; ++row) {
    PetscInt length = 0;
    const PetscInt* columns = nullptr;
    const double* values = nullptr;
    check(MatGetRow(product.get(), row, &length, &columns, &values));
    if (std::any_of(values, values + length, [](double value) { return value > 0; })) {
      rows.columns.insert(rows.columns.end(), columns, columns + length);
      rows.values.insert(rows.values.end(), values, values + length);
    } else {
      rows.columns.push_back(row);
      rows.values.push_back(1);
    }
    rows.offsets.push_back(std::ssize(rows.values));
    check(MatRestoreRow(product.get(), row, &length, &columns, &values));
  }
  raise_diagonal(rows);
  return rows;
}

petsc::Matrix transpose_of(Mat matrix) {
  petsc::Matrix transpose;
  check(MatTranspose(matrix, MAT_INITIAL_MATRIX, transpose.out()));
  return transpose;
}

/// Smooths the edges, corrects in each nodal space in turn and back again, and smooths once more.
class DeviceAms final : public AuxiliarySpaceCycle {
 public:
  DeviceAms(AuxiliarySpaces& spaces, Device& device, const Communicator& communicator)
      : device_(&device), gpu_(device) {
    gpu_.load(communicator);
    Mat matrix = spaces.matrix.get();
    const amg::PolynomialSmoother smoother = amg::make_smoother(matrix, {3, 0.1});
    weights_ = smoother.weights;
    matrix_.emplace(petsc::split_rows<double>(matrix), device, gpu_, communicator);
    inverse_diagonal_ = Array<double>(device, smoother.inverse_diagonal);
    residual_ = Array<double>(device, inverse_diagonal_.size());
    for (const petsc::Matrix& map : spaces.components)
      subspaces_.emplace_back(map.get(), galerkin_product(matrix, map.get()), device, gpu_, communicator);
    if (spaces.on_gradients)
      subspaces_.emplace_back(spaces.gradient.get(), *spaces.on_gradients, device, gpu_, communicator);
  }

  void apply(const double* right_hand_side, double* solution) override {
    device_->zero(solution, residual_.bytes());
    smooth(right_hand_side, solution);
    const int last = static_cast<int>(subspaces_.size()) - 1;
    for (int step = -last; step <= last; ++step) {
      find_residual(right_hand_side, solution);
      subspaces_[last - std::abs(step)].correct(residual_.data(), solution);
    }
    smooth(right_hand_side, solution);
  }

 private:
  struct Subspace {
    Subspace(Mat map, const SparseRows& matrix, Device& device, const amg::GpuProducts<double>& gpu,
             const Communicator& communicator)
        : to_edges(petsc::split_rows<double>(map), device, gpu, communicator),
          to_nodes(petsc::split_rows<double>(transpose_of(map).get()), device, gpu, communicator),
          cycle(matrix, device, communicator),
          source(device, matrix.rows()),
          correction(device, matrix.rows()) {}

    void correct(const double* residual, double* solution) {
      to_nodes.multiply(residual, {.out = source.data()});
      cycle.apply(source.data(), correction.data());
      to_edges.multiply(correction.data(), {.out = solution, .previous = solution});
    }

    amg::LevelMatrix<double> to_edges, to_nodes;
    AlgebraicMultigrid<double> cycle;
    Array<double> source, correction;
  };

  void find_residual(const double* source, const double* solution, const double* scale = nullptr) {
    matrix_->multiply(solution, {.out = residual_.data(), .weight = -1, .source = source, .scale = scale});
  }

  void smooth(const double* source, double* solution) {
    for (const double weight : weights_) {
      find_residual(source, solution, inverse_diagonal_.data());
      device_->for_each(residual_.size(), kernels::Combine<double>{{}, weight, residual_.data(), 1, solution});
    }
  }

  Device* device_;
  amg::GpuProducts<double> gpu_;
  std::optional<amg::LevelMatrix<double>> matrix_;
  std::vector<double> weights_;
  Array<double> inverse_diagonal_, residual_;
  std::deque<Subspace> subspaces_;
};

}  // namespace

std::unique_ptr<AuxiliarySpaceCycle> make_device_ams(AuxiliarySpaces& spaces, Device& device,
                                                     const Communicator& communicator) {
  return std::make_unique<DeviceAms>(spaces, device, communicator);
}

}  // namespace lobatto
