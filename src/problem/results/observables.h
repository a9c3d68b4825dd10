#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "problem/results/field_reports.h"

namespace lobatto {

/// Evaluates some reports, in their order. Collective.
using Reports = std::function<std::vector<ReportValue>(const NodalValues&)>;

/// What a physics can tell of its solutions.
struct Observables {
  std::vector<Field> fields;
  std::span<const std::vector<int>> materials;  ///< [block][cell], from 0
  std::optional<Field> energy_density = std::nullopt;
  /// Binds all of a case's heat flows, or reactions and moments, which share their work. What they need besides the
  /// solution, they capture. Collective.
  std::function<Reports(std::span<const ReportEntry>)> bind_support_reports = nullptr;
  int components = 1;  ///< of the solution
  /// Field files do not average across their jumps.
  std::shared_ptr<const MaterialFormulas> formulas = nullptr;
};

/// The case's reports, in its order. Whatever can be wrong with them is found here, so call this before the solve.
/// Collective; so are its errors.
Reports bind_reports(const Case& input, const Mesh& mesh, const Observables& observables);

}  // namespace lobatto
