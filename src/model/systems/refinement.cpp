#include "model/systems/refinement.h"

#include <optional>
#include <utility>

#include "operators/cell_differences.h"
#include "operators/links.h"
#include "operators/vector_updates.h"

namespace lobatto {
namespace {

class LinearBalance final : public RefinableSystem {
 public:
  LinearBalance(LinearSolver& solver, const Array<double>& load, std::function<Array<double>()> exact_load)
      : solver_(&solver), load_(&load), make_exact_load_(std::move(exact_load)), differences_(solver.matrix().test()) {}

  void residual(const Array<double>& x, Array<double>& r) override { linear_residual(*solver_, *load_, x, r); }

  double accurate_residual(const Array<double>& x, Array<double>& r, Array<double>& of_cells) override {
    if (!cells_) {
      Form cells = solver_->form().on_cells();
      cells.trial = nullptr;
      for (SubOperator& part : cells.parts)
        if (part.inputs[0].restriction->reaches_inner_nodes) differences_.bind(part);  // a pressure is read as it is
      cells_.emplace(cells);
      others_.emplace(solver_->form().off_cells());
      exact_load_ = make_exact_load_();
    }
    differences_.take(download_values(solver_->matrix().test(), x));
    cells_->apply_to_all_rows(x, of_cells);
    others_->apply_to_all_rows(x, r);
    add_multiple(r, -1, exact_load_);
    add_multiple(r, 1, of_cells);
    return 0;
  }

 private:
  LinearSolver* solver_;
  const Array<double>* load_;
  std::function<Array<double>()> make_exact_load_;
  CellDifferences differences_;
  std::optional<Operator<double>> cells_, others_;  ///< made when first needed, like `exact_load_`
  Array<double> exact_load_;
};

}  // namespace

Solution RefinedSolution::on_host(const Dofs& dofs, double datum) && {
  unknowns_to_values(dofs, x);
  if (dofs.links() && dofs.communicator().any(!remainder.empty()))
    remainder = download_values(dofs, Array<double>(dofs.device(), remainder));
  Solution solution{.space = dofs.shared_space(),
                    .components = dofs.components(),
                    .values = x.download(),
                    .remainders = std::move(remainder),
                    .reactions = std::move(reactions)};
  solution.add_datum(datum);
  return solution;
}

RefinedSolution refined_solution(const Dofs& dofs, Array<double> x, const Array<double>& residual, double scale,
                                 IterativeRefinement::Result result) {
  return {std::move(x), std::move(result.remainder), at_constrained_nodes(dofs, residual, 1 / scale), result.solve,
          result.flows};
}

void linear_residual(LinearSolver& solver, const Array<double>& load, const Array<double>& x, Array<double>& r) {
  solver.matrix().apply_to_all_rows(x, r);
  add_multiple(r, -1, load);
}

RefinedSolution refine_linear(LinearSolver& solver, double scale, const Array<double>& load,
                              const std::function<Array<double>()>& exact_load, Array<double> x, double least_load) {
  LinearBalance balance(solver, load, exact_load);
  Array<double> r(x.device(), x.size());
  balance.residual(x, r);
  IterativeRefinement::Result result = IterativeRefinement(balance, solver, least_load).refine(x, r);
  return refined_solution(solver.matrix().test(), std::move(x), r, scale, std::move(result));
}

}  // namespace lobatto
