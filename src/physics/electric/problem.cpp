#include "physics/electric/problem.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "base/log.h"
#include "base/text.h"
#include "model/fields/own_adjoints.h"
#include "physics/electric/equations.h"
#include "physics/electric/terminal_solves.h"

namespace lobatto {
namespace {

/// sum += factor term, without rounding the values.
void superpose(Solution& sum, double factor, const Solution& term) {
  sum.values.resize(term.values.size());
  sum.remainders.resize(term.values.size());
  for (std::size_t node = 0; node < sum.values.size(); ++node) {
    const double product = factor * term.values[node];
    sum.add_exactly(node, product);
    sum.remainders[node] += std::fma(factor, term.values[node], -product);
    if (!term.remainders.empty()) sum.remainders[node] += factor * term.remainders[node];
  }
  sum.reactions.entries = term.reactions.entries;
  sum.reactions.values.resize(term.reactions.values.size());
  for (std::size_t i = 0; i < sum.reactions.values.size(); ++i)
    sum.reactions.values[i] += factor * term.reactions.values[i];
}

/// NaN if any is.
double largest_size(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::isnan(value) ? value : std::max(largest, std::abs(value));
  return largest;
}

class ElectricProblem final : public PotentialEquations<LinearProblem> {
 public:
  ElectricProblem(const ElectricModel& model, Backend& backend)
      : PotentialEquations(model, model.circuit, backend), electric_(&model) {}

  Solution solve(const LinearSolve& solve) override {
    const Circuit& circuit = electric_->circuit;
    Solution units{dofs().shared_space()};
    std::vector<double>* unit_sum = electric_->matrices.empty() ? nullptr : &units.values;
    if (unit_sum) unit_sum->resize(dofs().size());
    TerminalSolves solves(*this, fixed(), solve, unit_sum);
    Solution solution =
        circuit.terminals.empty() ? solves.at(circuit, {}, Loading::with_load).on_host(dofs()) : with_terminals(solves);
    solution.add_datum(circuit.datum);

    for (const ElectricModel::Matrix& matrix : electric_->matrices) {
      const bool has_same_nodes = matrix.circuit.fixed.size() == circuit.fixed.size();
      const Network network =
          has_same_nodes ? solves.network(matrix.circuit) : separate_network(matrix.circuit, solve, unit_sum);
      solution.solved_reports[matrix.name] = network.matrix(matrix.ports);
    }
    if (unit_sum) solution.attached[port_solutions] = std::make_shared<const Solution>(std::move(units));
    return solution;
  }

  bool renew_fixed_values() override {
    read_voltages();
    return true;
  }

 private:
  Network separate_network(const Circuit& circuit, const LinearSolve& solve, std::vector<double>* unit_sum) {
    auto& equations = separate_equations_.emplace_back(*electric_, circuit, dofs().backend());
    return TerminalSolves(equations, equations.fixed(), solve, unit_sum).network(circuit);
  }

  bool has_space_charge() const {
    const std::vector<ElectricMaterialEntry>& materials = electric_->input.materials;
    return std::any_of(materials.begin(), materials.end(), [](auto& one) { return !one.charge_density.is_zero(); });
  }

  bool has_one_given_voltage() const {
    SparseVector given{fixed().nodes, fixed().values};
    for (std::size_t i = 0; i < given.values.size(); ++i)
      if (electric_->circuit.terminal_of[fixed().entries[i]] != Circuit::given) given.values[i] = 0;
    return given.is_zero(dofs().communicator());
  }

  /// The terminals' voltages come from their unit solutions alone. By reciprocity, those also tell what the given
  /// voltages and the space charge drive into each terminal. Reading that off a solve of the whole case would add its
  /// error, which is small beside its largest flow and may swamp a weakly coupled terminal.
  Solution with_terminals(TerminalSolves& solves) {
    const Circuit& circuit = electric_->circuit;
    const Array<double> space_charge = has_space_charge() ? load() : Array<double>();
    const bool needs_no_more_solves = circuit.terminals.size() == 1 && !has_space_charge() && has_one_given_voltage();
    std::optional<Solution> only_unit;

    std::vector<double> driven(circuit.terminals.size());
    const Network network = solves.network(circuit, [&](int terminal, RefinedSolution unit) {
      driven[terminal] = circuit.terminals[terminal].total({}) - solves.work_of_given_voltages(circuit, unit.reactions);
      if (has_space_charge()) driven[terminal] += dofs().dot(unit.x, space_charge) / scale();
      if (needs_no_more_solves) only_unit = std::move(unit).on_host(dofs());
    });
    const std::vector<double> voltages = network.voltages(driven);
    if (!std::isfinite(largest_size(voltages))) explain_bad_numbers();
    const bool is_solved_once = electric_->input.study.parts.empty();
    for (std::size_t i = 0; is_solved_once && i < voltages.size(); ++i)
      log::line("terminal", fmt::format("{} is at {:.8g}", in_quotes(circuit.terminals[i].name.value),
                                        circuit.datum + voltages[i]));

    Solution solution{dofs().shared_space()};
    if (only_unit)
      superpose(solution, voltages.front(), *only_unit);
    else
      solution = solves.at(circuit, voltages, Loading::with_load).on_host(dofs());
    balance_terminals(solves, network, solution);
    return solution;
  }

  /// Between terminals that a good conductor joins, the rounding of their voltages may drive more than their totals.
  /// Corrections that are too small for the voltages' digits are added to the solution until that is gone.
  void balance_terminals(const TerminalSolves& solves, const Network& network, Solution& solution) const {
    constexpr int most_corrections = 5;
    const Circuit& circuit = electric_->circuit;
    const double tolerance = 100 * std::max(electric_->input.solver.rtol, 1e-9);  // as for any flow
    const double level = dofs().communicator().max(largest_size(solution.values));
    // The shunts keep the error of a correction from moving weakly grounded terminals, whose voltages are right.
    const Network shunted = network.with_shunts(1e-6);

    for (int correction = 0; correction <= most_corrections; ++correction) {
      const std::vector<double> totals = solves.totals(circuit, solution.reactions);
      const double solve_error = tolerance * largest_size(solves.flows(circuit, solution.reactions));
      std::vector<double> lack(circuit.terminals.size());
      std::vector<double> true_lack(lack.size());
      for (std::size_t i = 0; i < lack.size(); ++i) {
        lack[i] = circuit.terminals[i].total({}) - totals[i];
        // Where nothing flows, the flows that are computed fall with the error, down to the digits of two doubles.
        if (!(std::abs(lack[i]) <= solve_error + 1e-28 * network.diagonal(i) * level)) true_lack[i] = lack[i];
      }
      if (largest_size(true_lack) == 0) return solves.add_to_terminals(circuit, lack, solution.reactions);

      const std::vector<double> change = shunted.voltages(true_lack);
      if (!(largest_size(change) <= 100 * tolerance * level)) break;
      superpose(solution, 1, solves.at(circuit, change, Loading::without_load).on_host(dofs()));
    }
    throw NoAnswer(StopReason::cancellation, electric_->input,
                   {"the coefficients differ so much that round-off swamps what the terminals put in",
                    "Make the contrast less extreme, or replace a very good conductor by a terminal."});
  }

  const ElectricModel* electric_;
  /// For matrices with ports that the case leaves free. The analysis may hold the solver of the last.
  std::deque<PotentialEquations<LinearEquations>> separate_equations_;
};

}  // namespace

std::unique_ptr<LinearProblem> make_electric_problem(const ElectricModel& model, Backend& backend) {
  return std::make_unique<ElectricProblem>(model, backend);
}

}  // namespace lobatto
