#pragma once

#include <functional>
#include <map>
#include <vector>

#include "model/systems/linear.h"
#include "physics/electric/circuit.h"
#include "physics/electric/network.h"

namespace lobatto {

/// Solves of one set of equations, with the terminals of a circuit at chosen voltages. Voltages count from the datum.
/// The arguments must outlive it. Everything is collective.
class TerminalSolves {
 public:
  /// Is given each solution with one terminal at 1 and all other conductors at 0.
  using UnitVisitor = std::function<void(int terminal, RefinedSolution unit)>;

  /// Those solutions are added to `unit_sum`, if there is one, with equal energies and alternating signs.
  TerminalSolves(LinearEquations& equations, const FixedNodes& fixed, const LinearSolve& solve,
                 std::vector<double>* unit_sum = nullptr)
      : equations_(&equations), fixed_(&fixed), solve_(&solve), unit_sum_(unit_sum) {}

  /// With the load, the fixed voltages are the case's; without it they are 0.
  RefinedSolution at(const Circuit& circuit, const std::vector<double>& voltages, Loading loading) const;

  /// It takes a solve for each terminal that no earlier circuit has had.
  Network network(const Circuit& circuit, const UnitVisitor& visit = nullptr);

  /// What each terminal puts in, and last what the fixed voltages do.
  std::vector<double> totals(const Circuit& circuit, const SparseVector& reactions) const;

  /// The same for the sizes of the nodal reactions.
  std::vector<double> flows(const Circuit& circuit, SparseVector reactions) const;

  /// The sum of the reactions times the case's fixed voltages.
  double work_of_given_voltages(const Circuit& circuit, SparseVector reactions) const;

  /// Spreads what each terminal lacks of its total evenly over its nodes.
  void add_to_terminals(const Circuit& circuit, const std::vector<double>& lack, SparseVector& reactions) const;

 private:
  void add_to_unit_sum(const Array<double>& unit, double energy);
  /// What each entry of the circuit's `fixed` puts in.
  std::vector<double> by_entry(const Circuit& circuit, const SparseVector& reactions) const;

  LinearEquations* equations_;
  const FixedNodes* fixed_;
  const LinearSolve* solve_;
  std::vector<double>* unit_sum_;
  std::map<std::vector<bool>, std::vector<double>> responses_;  ///< by_entry, by the entries that were at 1
};

}  // namespace lobatto
