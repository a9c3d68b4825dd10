#include "physics/electric/case.h"

namespace lobatto {

ElectricCase electric_case_of(const Case& input, Medium medium) {
  const bool conducts = medium == Medium::conductor;
  ElectricCase electric{input, medium};
  for (const Value& entry : entries_of(input.document, "materials"))
    electric.materials.push_back({group_entry_of(entry),
                                  tensor_entry_of(entry[conducts ? "electrical_conductivity" : "permittivity"]),
                                  expression_or_zero(entry, "charge_density")});

  for (const Value& entry : entries_of(input.document, "boundaries")) {
    std::optional<Expression> total = optional_expression(entry, conducts ? "current" : "charge");
    if (const Value* floating = entry.find("floating"); floating != nullptr && floating->is_true())
      total = Expression();
    electric.boundaries.push_back({group_entry_of(entry), optional_expression(entry, "voltage"), total,
                                   optional_expression(entry, "resistance")});
  }
  return electric;
}

bool is_matrix_report(const ReportEntry& entry) {
  return entry.keys.find("conductance") != nullptr || entry.keys.find("capacitance") != nullptr;
}

}  // namespace lobatto
