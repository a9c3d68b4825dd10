#include <cstdlib>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/loops/vector.h"
#include "solvers/amg/algebraic_multigrid.h"
#include "solvers/amg/level_matrix.h"
#include "solvers/amg/polynomial_smoother.h"
#include "solvers/edges/auxiliary_spaces.h"

namespace lobatto {
namespace {

/// Smooths the edges, corrects in each nodal space in turn and back again, and smooths once more.
class DeviceAms final : public AuxiliarySpaceCycle {
 public:
  explicit DeviceAms(AuxiliarySpaces spaces)
      : device_(&spaces.matrix.device()), gpu_(*device_), weights_(amg::weights_of({3, 0.1})) {
    gpu_.load(spaces.matrix.communicator);
    for (DistributedMatrix& map : spaces.components) {
      DistributedMatrix back = transposed(map);
      DistributedMatrix on_nodes = with_raised_diagonal(product(back, product(spaces.matrix, map)));
      subspaces_.emplace_back(std::move(map), std::move(back), std::move(on_nodes), gpu_);
    }
    if (spaces.on_gradients) {
      DistributedMatrix back = transposed(spaces.gradient);
      subspaces_.emplace_back(std::move(spaces.gradient), std::move(back), std::move(*spaces.on_gradients), gpu_);
    }
    inverse_diagonal_ = std::move(amg::jacobi_blocks(spaces.matrix, weights_[0]).inverse.values);
    residual_ = Array<double>(*device_, inverse_diagonal_.size());
    matrix_.emplace(std::move(spaces.matrix), gpu_);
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
    Subspace(DistributedMatrix map, DistributedMatrix back, DistributedMatrix matrix,
             const amg::GpuProducts<double>& gpu)
        : source(matrix.device(), matrix.rows()),
          correction(matrix.device(), matrix.rows()),
          to_edges(std::move(map), gpu),
          to_nodes(std::move(back), gpu),
          cycle(std::move(matrix)) {}

    void correct(const double* residual, double* solution) {
      to_nodes.multiply(residual, {.out = source.data()});
      cycle.apply(source.data(), correction.data());
      to_edges.multiply(correction.data(), {.out = solution, .previous = solution});
    }

    Array<double> source, correction;
    amg::LevelMatrix<double> to_edges, to_nodes;
    AlgebraicMultigrid<double> cycle;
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

std::unique_ptr<AuxiliarySpaceCycle> make_device_ams(AuxiliarySpaces spaces) {
  return std::make_unique<DeviceAms>(std::move(spaces));
}

}  // namespace lobatto
