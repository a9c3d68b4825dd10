#include "physics/electric/terminal_solves.h"

#include <cmath>
#include <span>
#include <utility>

#include "operators/links.h"

namespace lobatto {
namespace {

std::vector<double> by_terminal(const Circuit& circuit, const std::vector<double>& of_entries) {
  std::vector<double> sums(circuit.terminals.size() + 1);
  for (std::size_t entry = 0; entry < of_entries.size(); ++entry) {
    const int terminal = circuit.terminal_of[entry];
    (terminal == Circuit::given ? sums.back() : sums[terminal]) += of_entries[entry];
  }
  return sums;
}

}  // namespace

RefinedSolution TerminalSolves::at(const Circuit& circuit, const std::vector<double>& voltages, Loading loading) const {
  SparseVector values{fixed_->nodes, fixed_->values};
  for (std::size_t i = 0; i < values.values.size(); ++i) {
    const int terminal = circuit.terminal_of[fixed_->entries[i]];
    if (terminal != Circuit::given)
      values.values[i] = voltages[terminal];
    else if (loading == Loading::without_load)
      values.values[i] = 0;
  }
  RefinedSolution solution = (*solve_)(*equations_, values, loading);
  if (!equations_->dofs().links()) return solution;
  // Hanging nodes and the slaves of ties have reactions too, which no conductor gives.
  for (std::size_t i = 0; i < values.values.size(); ++i)
    values.values[i] = solution.reactions.vector_at(values.entries[i], 1)[0];
  solution.reactions = std::move(values);
  return solution;
}

Network TerminalSolves::network(const Circuit& circuit, const UnitVisitor& visit) {
  require_separate_terminals(circuit, equations_->dofs().space(), *fixed_);
  std::vector<std::vector<double>> responses;
  for (int terminal = 0; terminal < std::ssize(circuit.terminals); ++terminal) {
    std::vector<bool> entries;
    for (const int each : circuit.terminal_of) entries.push_back(each == terminal);
    if (!responses_.contains(entries)) {
      std::vector<double> voltages(circuit.terminals.size());
      voltages[terminal] = 1;
      RefinedSolution unit = at(circuit, voltages, Loading::without_load);
      responses_[entries] = by_entry(circuit, unit.reactions);
      add_to_unit_sum(unit.x, by_terminal(circuit, responses_[entries])[terminal]);
      if (visit) visit(terminal, std::move(unit));
    }
    responses.push_back(by_terminal(circuit, responses_[entries]));
  }
  return Network(responses);
}

void TerminalSolves::add_to_unit_sum(const Array<double>& unit, double energy) {
  if (unit_sum_ == nullptr || !(energy > 0)) return;
  const std::vector<double> values = download_values(equations_->dofs(), unit);
  const double factor = (responses_.size() % 2 == 0 ? -1 : 1) / std::sqrt(energy);
  for (std::size_t node = 0; node < values.size(); ++node) (*unit_sum_)[node] += factor * values[node];
}

std::vector<double> TerminalSolves::totals(const Circuit& circuit, const SparseVector& reactions) const {
  return by_terminal(circuit, by_entry(circuit, reactions));
}

std::vector<double> TerminalSolves::flows(const Circuit& circuit, SparseVector reactions) const {
  for (double& value : reactions.values) value = std::abs(value);
  return totals(circuit, reactions);
}

double TerminalSolves::work_of_given_voltages(const Circuit& circuit, SparseVector reactions) const {
  for (std::size_t i = 0; i < reactions.values.size(); ++i) reactions.values[i] *= fixed_->values[i];
  return totals(circuit, reactions).back();
}

void TerminalSolves::add_to_terminals(const Circuit& circuit, const std::vector<double>& lack,
                                      SparseVector& reactions) const {
  const std::vector<double> nodes = totals(circuit, {{}, std::vector<double>(reactions.values.size(), 1)});
  for (std::size_t i = 0; i < reactions.values.size(); ++i)
    if (const int terminal = circuit.terminal_of[fixed_->entries[i]]; terminal != Circuit::given)
      reactions.values[i] += lack[terminal] / nodes[terminal];
}

std::vector<double> TerminalSolves::by_entry(const Circuit& circuit, const SparseVector& reactions) const {
  const Dofs& dofs = equations_->dofs();
  std::vector<double> sums(circuit.fixed.size());
  for (std::size_t i = 0; i < fixed_->nodes.size() && fixed_->nodes[i] < dofs.space().owned_count; ++i)
    sums[fixed_->entries[i]] += reactions.values[i];
  dofs.communicator().reduce(std::span(sums), MPI_SUM);
  return sums;
}

}  // namespace lobatto
