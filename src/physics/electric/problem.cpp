#include "physics/electric/problem.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/log.h"
#include "base/text.h"
#include "physics/electric/equations.h"
#include "physics/electric/network.h"

namespace lobatto {
namespace {

/// Solves of one set of equations, with the terminals of a circuit at chosen voltages.
class TerminalSolves {
 public:
  TerminalSolves(LinearEquations& equations, const FixedNodes& fixed, const LinearSolve& solve)
      : equations_(&equations), fixed_(&fixed), solve_(&solve) {}

  /// With the load, the fixed voltages are the case's; without it they are 0. Voltages count from the datum.
  RefinedSolution at(const Circuit& circuit, const std::vector<double>& voltages, Loading loading) const {
    SparseVector values{fixed_->nodes, fixed_->values};
    for (std::size_t i = 0; i < values.values.size(); ++i) {
      const int terminal = circuit.terminal_of[fixed_->entries[i]];
      if (terminal != Circuit::given)
        values.values[i] = voltages[terminal];
      else if (loading == Loading::without_load)
        values.values[i] = 0;
    }
    return (*solve_)(*equations_, values, loading);
  }

  /// What each terminal puts in, and last what the fixed voltages do.
  std::vector<double> totals(const Circuit& circuit, const SparseVector& reactions) const {
    return by_terminal(circuit, by_entry(circuit, reactions));
  }

  /// The sum of the sizes of all nodal reactions.
  double flows(const SparseVector& reactions) const {
    double sum = 0;
    for (std::size_t i = 0; is_owned(i); ++i) sum += std::abs(reactions.values[i]);
    return equations_->dofs().communicator().sum(sum);
  }

  /// It takes a solve for each terminal that no earlier circuit has had. `keep`, if given, gets the last solution.
  Network network(const Circuit& circuit, std::optional<Solution>* keep = nullptr) {
    require_separate_terminals(circuit, equations_->dofs().space(), *fixed_);
    std::vector<std::vector<double>> responses;
    for (int terminal = 0; terminal < std::ssize(circuit.terminals); ++terminal) {
      std::vector<bool> entries;
      for (const int each : circuit.terminal_of) entries.push_back(each == terminal);
      if (!responses_.contains(entries)) {
        std::vector<double> unit(circuit.terminals.size());
        unit[terminal] = 1;
        RefinedSolution response = at(circuit, unit, Loading::without_load);
        responses_[entries] = by_entry(circuit, response.reactions);
        if (keep != nullptr) *keep = std::move(response).on_host(equations_->dofs());
      }
      responses.push_back(by_terminal(circuit, responses_[entries]));
    }
    return Network(responses);
  }

 private:
  bool is_owned(std::size_t i) const {
    return i < fixed_->nodes.size() && fixed_->nodes[i] < equations_->dofs().space().owned_count;
  }

  std::vector<double> by_entry(const Circuit& circuit, const SparseVector& reactions) const {
    std::vector<double> sums(circuit.fixed.size());
    for (std::size_t i = 0; is_owned(i); ++i) sums[fixed_->entries[i]] += reactions.values[i];
    equations_->dofs().communicator().reduce(std::span(sums), MPI_SUM);
    return sums;
  }

  static std::vector<double> by_terminal(const Circuit& circuit, const std::vector<double>& of_entries) {
    std::vector<double> sums(circuit.terminals.size() + 1);
    for (std::size_t entry = 0; entry < of_entries.size(); ++entry) {
      const int terminal = circuit.terminal_of[entry];
      (terminal == Circuit::given ? sums.back() : sums[terminal]) += of_entries[entry];
    }
    return sums;
  }

  LinearEquations* equations_;
  const FixedNodes* fixed_;
  const LinearSolve* solve_;
  /// What each entry of `fixed` puts in, by the entries that are at 1.
  std::map<std::vector<bool>, std::vector<double>> responses_;
};

void superpose(Solution& sum, double factor, const Solution& term) {
  sum.remainders.resize(sum.values.size());
  for (std::size_t node = 0; node < sum.values.size(); ++node) {
    const double product = factor * term.values[node];
    sum.add_exactly(node, product);
    sum.remainders[node] += std::fma(factor, term.values[node], -product);
    if (!term.remainders.empty()) sum.remainders[node] += factor * term.remainders[node];
  }
  for (std::size_t i = 0; i < sum.reactions.values.size(); ++i)
    sum.reactions.values[i] += factor * term.reactions.values[i];
}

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
    TerminalSolves solves(*this, fixed(), solve);
    std::vector<double> voltages(circuit.terminals.size());
    Solution solution = solves.at(circuit, voltages, Loading::with_load).on_host(dofs());
    if (!voltages.empty()) balance_terminals(solves, voltages, solution);
    solution.add_datum(circuit.datum);
    for (std::size_t i = 0; i < voltages.size(); ++i)
      log::line("terminal", fmt::format("{} is at {:.8g}", in_quotes(circuit.terminals[i].name.value),
                                        circuit.datum + voltages[i]));

    for (const ElectricModel::Matrix& matrix : electric_->matrices) {
      const bool has_same_nodes = matrix.circuit.fixed.size() == circuit.fixed.size();
      const Network network = has_same_nodes ? solves.network(matrix.circuit) : separate_network(matrix.circuit, solve);
      solution.solved_reports[matrix.name] = network.matrix(matrix.ports);
    }
    return solution;
  }

 private:
  Network separate_network(const Circuit& circuit, const LinearSolve& solve) {
    auto& equations = separate_equations_.emplace_back(*electric_, circuit, dofs().backend());
    return TerminalSolves(equations, equations.fixed(), solve).network(circuit);
  }

  /// Moves the terminals' voltages until each puts in its total, and the solution with them.
  ///
  /// A solve's error is small beside its own flows, which may dwarf the final ones. So the first two changes are solved
  /// afresh. Later ones are too small for the voltages' digits, and are added to the solution.
  void balance_terminals(TerminalSolves& solves, std::vector<double>& voltages, Solution& solution) const {
    constexpr int fresh_passes = 2;
    constexpr int most_passes = 6;
    const Circuit& circuit = electric_->circuit;
    const double tolerance = 10 * std::max(electric_->input.solver.rtol, 1e-13);
    std::optional<Solution> unit;  // of a single terminal, which then needs no further solve
    const Network network = solves.network(circuit, voltages.size() == 1 ? &unit : nullptr);

    for (int pass = 0; pass <= most_passes; ++pass) {
      std::vector<double> lack = solves.totals(circuit, solution.reactions);
      lack.pop_back();
      for (std::size_t i = 0; i < lack.size(); ++i) lack[i] = circuit.terminals[i].total - lack[i];
      const std::vector<double> change = network.voltages(lack);
      const double flows = solves.flows(solution.reactions);
      const double level = dofs().communicator().max(largest_size(solution.values));
      if (!std::isfinite(largest_size(change))) explain_bad_numbers();

      // Where nothing flows, the flows that are computed fall with the error, down to the digits of two doubles.
      bool is_balanced = largest_size(change) <= tolerance * level;
      for (std::size_t i = 0; i < lack.size(); ++i)
        is_balanced = is_balanced && std::abs(lack[i]) <= tolerance * flows + 1e-24 * network.diagonal(i) * level;
      if (is_balanced) return;

      for (std::size_t i = 0; i < voltages.size(); ++i) voltages[i] += change[i];
      if (pass < fresh_passes && flows > 0)
        solution = solves.at(circuit, voltages, Loading::with_load).on_host(dofs());
      else if (unit)
        superpose(solution, change.front(), *unit);
      else
        superpose(solution, 1, solves.at(circuit, change, Loading::without_load).on_host(dofs()));
    }
    throw NoAnswer(StopReason::cancellation, electric_->input,
                   {"the coefficients differ so much that round-off hides the voltages of the terminals",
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
