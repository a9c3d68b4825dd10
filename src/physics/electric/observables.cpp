#include "physics/electric/observables.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/fields/given_jumps.h"
#include "model/fields/own_adjoints.h"
#include "model/sampling/own_side.h"
#include "model/scalar/boundary_flows.h"
#include "model/scalar/flux_fields.h"

namespace lobatto {
namespace {

Reports bind_conductor_reports(std::span<const ReportEntry> entries, const ElectricModel& model) {
  std::vector<ReportEntry> flows(entries.begin(), entries.end());
  std::erase_if(flows, is_matrix_report);
  const Reports outflows =
      flows.empty() ? nullptr : bind_outflows(flows, model.circuit, model.tensors, model.input.quadrature.value);

  return [&model, outflows, all = std::vector(entries.begin(), entries.end())](const Solution& solution) {
    std::vector<ReportValue> values = outflows ? outflows(solution) : std::vector<ReportValue>();
    // A conductor's charge is the flux that enters the dielectric from it.
    if (model.input.medium == Medium::dielectric)
      for (ReportValue& charge : values) charge.values.front() = 0 - charge.values.front();
    for (int i = 0; i < std::ssize(all); ++i)
      if (is_matrix_report(all[i]))
        values.insert(values.begin() + i, {.name = all[i].name,
                                           .values = solution.solved_reports.at(all[i].name),
                                           .is_list = true,
                                           .at = {},
                                           .columns = static_cast<int>(all[i].groups.size())});
    return values;
  };
}

/// A terminal of one group has its total given.
bool is_total_balanced(const Circuit& circuit, const ReportEntry& report) {
  std::vector<EntityList> outlets;
  for (std::size_t i = 0; i < circuit.fixed.size(); ++i)
    if (circuit.terminal_of[i] == Circuit::given || std::ranges::count(circuit.terminal_of, circuit.terminal_of[i]) > 1)
      append_members(circuit.fixed[i].groups, outlets);
  return !is_matrix_report(report) &&
         (avoids(report, *circuit.mesh, outlets) || covers(report, *circuit.mesh, outlets));
}

}  // namespace

Observables electric_observables(const ElectricModel& model) {
  const Circuit& circuit = model.circuit;
  Observables observables{
      .fields = {scalar_field(circuit, "voltage")},
      .materials = circuit.material_of,
      .bind_own_reports =
          [&model](std::span<const ReportEntry> entries) { return bind_conductor_reports(entries, model); },
      .formulas =
          std::make_shared<const MaterialFormulas>(circuit.material_of, model.tensors, model.input.quadrature.value)};
  observables.fields.front().given_jumps = std::make_shared<GivenJumps>(circuit.fixed, std::nullopt);

  const auto with_formulas = [&](Field field) {
    field.formulas = observables.formulas;
    return field;
  };
  const MaterialTensors ones(model.tensors.size(), {Expression(1)});
  add_with_components(with_formulas(flux_field(circuit, ones, "electric_field")), observables.fields);
  if (model.input.medium == Medium::dielectric) {
    observables.energy_density = dissipation_field(circuit, model.tensors, "energy_density", 0.5);
  } else {
    add_with_components(with_formulas(flux_field(circuit, model.tensors, "current_density")), observables.fields);
    observables.fields.push_back(with_formulas(dissipation_field(circuit, model.tensors, "joule_heat", 1)));
  }
  observables.flux = with_formulas(flux_with_gradient(circuit, model.tensors, "current_density"));
  observables.own_adjoints = std::make_shared<const OwnAdjoints>(
      OwnAdjoints{[&circuit](const ReportEntry& report, int /*entry*/) { return is_total_balanced(circuit, report); }});
  return observables;
}

}  // namespace lobatto
