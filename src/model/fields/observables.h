#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "io/report_value.h"
#include "model/fields/solution.h"

namespace lobatto {

/// Evaluates some reports, in their order. Collective.
using Reports = std::function<std::vector<ReportValue>(const Solution&)>;

class OwnAdjoints;

/// What a model can tell of its solutions.
struct Observables {
  std::vector<Field> fields;
  std::span<const std::vector<int>> materials;  ///< [block][cell], from 0
  int components = 1;                           ///< of the solution
  std::optional<Field> energy_density = std::nullopt;
  /// Binds all of a case's reports of the kind `of_physics` at once, since they share their work. Collective.
  std::function<Reports(std::span<const ReportEntry>)> bind_own_reports = nullptr;
  /// Field files do not average across their jumps.
  std::shared_ptr<const MaterialFormulas> formulas = nullptr;
  /// The flux or the stress, and then the gradient or the strain, with 3 or 6 components each. Their product is twice
  /// the energy density, and their jumps between cells show the error.
  std::optional<Field> flux = std::nullopt;
  /// What the estimates need to know of the reports of the kind `of_physics`.
  std::shared_ptr<const OwnAdjoints> own_adjoints = nullptr;
};

}  // namespace lobatto
