#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include "operators/operator.h"
#include "operators/transfer.h"
#include "solvers/preconditioners/preconditioner.h"
#include "solvers/preconditioners/smoother.h"

namespace lobatto {

/// An approximate inverse of the lowest degree's operator. Everything is collective.
template <class Real>
class CoarsestCycle {
 public:
  CoarsestCycle() = default;
  CoarsestCycle(const CoarsestCycle&) = delete;
  CoarsestCycle& operator=(const CoarsestCycle&) = delete;
  virtual ~CoarsestCycle() = default;

  /// Throws BadDiagonal.
  virtual void prepare() = 0;
  virtual void apply(const Array<Real>& b, Array<Real>& x) = 0;
};

/// A V-cycle over degrees. Give it the levels from the highest down, and then the coarsest.
template <class Real>
class VCycle final : public Preconditioner {
 public:
  using MakeTransfer = Transfer (*)(const std::shared_ptr<Dofs>& coarse, const std::shared_ptr<Dofs>& fine);

  VCycle(MakeTransfer make, int lanczos_steps) : make_transfer_(make), lanczos_steps_(lanczos_steps) {}

  void add_level(const std::shared_ptr<Dofs>& dofs, std::unique_ptr<Smoother<Real>> smoother) {
    if (!levels_.empty()) {
      const Transfer transfer = make_transfer_(dofs, levels_.back().dofs);
      levels_.back().prolongation.emplace(transfer.prolongation);
      levels_.back().restriction.emplace(transfer.restriction);
    }
    levels_.emplace_back().dofs = dofs;
    levels_.back().smoother = std::move(smoother);
  }

  void add_coarsest(const std::shared_ptr<Dofs>& dofs, std::unique_ptr<CoarsestCycle<Real>> coarsest) {
    add_level(dofs, nullptr);
    coarsest_ = std::move(coarsest);
  }

  void prepare() override {
    for (Level& level : levels_) {
      if (level.smoother) level.smoother->prepare(lanczos_steps_);
      level.b = Array<Real>(level.dofs->device(), level.dofs->size());
      level.x = Array<Real>(level.dofs->device(), level.dofs->size());
    }
    coarsest_->prepare();
  }

  void apply(const Array<double>& r, double size, Array<double>& z) override {
    cycle_for(r, size);
    z.device().for_each(z.size(), kernels::Scale<double, Real>{{}, z.data(), size, levels_.front().x.data()});
    levels_.front().dofs->project_slanted(z);  // FP32 has let it stray
  }

  const Array<float>* apply_in_fp32([[maybe_unused]] const Array<double>& r, [[maybe_unused]] double size) override {
    if constexpr (std::is_same_v<Real, float>) {
      if (!levels_.front().dofs->slanted().nodes.empty()) return nullptr;
      cycle_for(r, size);
      return &levels_.front().x;
    }
    return nullptr;
  }

 private:
  struct Level {
    std::shared_ptr<Dofs> dofs;
    std::unique_ptr<Smoother<Real>> smoother;
    std::optional<Operator<Real>> prolongation;  ///< from the next level
    std::optional<Operator<Real>> restriction;
    Array<Real> b;
    Array<Real> x;
  };

  void cycle_for(const Array<double>& r, double size) {
    r.device().for_each(r.size(), kernels::Scale<Real, double>{{}, levels_.front().b.data(), 1 / size, r.data()});
    cycle(0);
  }

  void cycle(std::size_t index) {
    Level& level = levels_[index];
    if (index + 1 == levels_.size()) return coarsest_->apply(level.b, level.x);
    Level& next = levels_[index + 1];
    level.smoother->smooth_from_zero(level.b, level.x);
    level.restriction->apply(level.smoother->residual(level.b, level.x), next.b);
    cycle(index + 1);
    level.prolongation->add(next.x, level.x);
    level.smoother->smooth(level.b, level.x);
  }

  MakeTransfer make_transfer_;
  int lanczos_steps_;
  std::deque<Level> levels_;
  std::unique_ptr<CoarsestCycle<Real>> coarsest_;
};

}  // namespace lobatto
