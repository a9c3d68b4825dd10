#include "estimate/equation/equation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "model/physics.h"

namespace lobatto {
namespace {

/// The mean of a list's entries, or of a matrix's diagonal.
double mean_of_diagonal(const Value& value, const Point& at, double time, double temperature) {
  if (value.meaning) return value.meaning->roughly(at, time, temperature);
  double sum = 0;
  for (std::size_t i = 0; i < value.children.size(); ++i) {
    const Value& row = value.children[i];
    sum += mean_of_diagonal(row.meaning || i >= row.children.size() ? row : row.children[i], at, time, temperature);
  }
  return sum / static_cast<double>(value.children.size());
}

bool uses_temperature(const Value& value) {
  return std::ranges::any_of(expressions_in(value),
                             [](const Expression* one) { return one->depends_on(kernels::variable_temperature); });
}

double middle_of_range(const Solution& solution, const Communicator& communicator) {
  std::array ends{-HUGE_VAL, -HUGE_VAL};
  for (const double value : solution.values) ends = {std::max(ends[0], value), std::max(ends[1], -value)};
  communicator.reduce(std::span<double>(ends), MPI_MAX);
  return (ends[0] - ends[1]) / 2;
}

}  // namespace

const EquationNames& equation_names(const Physics& physics) {
  using enum FieldRole;
  static const EquationNames solid{
      .kind = EquationKind::solid,
      .unknown = "displacement",
      .flux = "stress",
      .modulus = "young",
      .fixed = "displacement",
      .flow = "reaction",
      .terminals = {"rigid"},
      .derived_fields = {
          {"stress", flux}, {"contact_pressure", flux}, {"strain", gradient}, {"plastic_strain", gradient}}};
  static const std::map<std::string, EquationNames> all{
      {"heat",
       {.kind = EquationKind::diffusion,
        .unknown = "temperature",
        .flux = "heat_flux",
        .modulus = "conductivity",
        .fixed = "temperature",
        .flow = "heat_flow",
        .derived_fields = {{"heat_flux", flux}}}},
      {"electric",
       {.kind = EquationKind::diffusion,
        .unknown = "voltage",
        .flux = "current_density",
        .modulus = "electrical_conductivity",
        .fixed = "voltage",
        .flow = "current",
        .terminals = {"current", "floating"},
        .derived_fields = {{"current_density", flux}, {"electric_field", gradient}, {"joule_heat", power}}}},
      {"electrostatic",
       {.kind = EquationKind::diffusion,
        .unknown = "voltage",
        .flux = "electric_field",
        .modulus = "permittivity",
        .fixed = "voltage",
        .flow = "charge",
        .terminals = {"charge", "floating"},
        .derived_fields = {{"electric_field", gradient}}}},
      {"maxwell",
       {.kind = EquationKind::curl,
        .unknown = "potential",
        .flux = "flux_density",
        .modulus = "permeability",
        .fixed = "tangential",
        .flow = "",
        .derived_fields = {{"flux_density", gradient}}}},
      {"elasticity", solid},
      {"hyperelasticity", solid}};
  static const EquationNames none{};
  const auto found = all.find(physics.name);
  return found == all.end() ? none : found->second;
}

Equation::Equation(const Evidence& evidence, const Physics& physics)
    : evidence_(&evidence), physics_(&physics), names_(&equation_names(physics)) {
  const Case& input = evidence.input;
  if (input.physics->solves_temperature &&
      (uses_temperature(input.document) || std::ranges::any_of(entries_of(input.document, "boundaries"),
                                                               [](const Value& one) { return one.find("radiation"); })))
    temperature_ = middle_of_range(evidence.solution, evidence.mesh.communicator);
}

Equation Equation::as_electrostatic() const {
  static const EquationNames names{.kind = EquationKind::diffusion,
                                   .unknown = "potential",
                                   .flux = "potential",
                                   .modulus = "permittivity",
                                   .fixed = "tangential",
                                   .flow = "",
                                   .derived_fields = {{"potential", FieldRole::gradient}}};
  Equation equation = *this;
  equation.names_ = &names;
  return equation;
}

FieldRole Equation::role_of(const Answer& answer) const {
  if (answer.entry == nullptr) return FieldRole::other;
  if (answer.entry->keys.find("linearize") != nullptr) return FieldRole::flux;
  const Field* read = field(answer.entry->field.value);
  if (read == nullptr) return FieldRole::other;
  const std::string& whole = read->measure ? read->measure->whole_name : read->name;
  for (const auto& [name, role] : names_->derived_fields)
    if (name == whole || name == read->name) return role;
  return whole == names_->unknown ? FieldRole::unknown : FieldRole::other;
}

bool Equation::is_solved_for() const { return evidence_->input.physics == physics_ || physics_->solves_temperature; }

const Field* Equation::field(std::string_view name) const {
  const std::vector<Field>& fields = evidence_->observables.fields;
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

double Equation::time() const { return evidence_->input.study.has_time ? evidence_->solution.load_time : 0; }

const Value& Equation::material(const Entity& cell) const {
  return evidence_->input.document["materials"].children[evidence_->observables.materials[cell.block][cell.cell]];
}

double Equation::number(const Value& entry, std::string_view key, const Point& at, double absent) const {
  const Value* member = entry.find(key);
  if (member == nullptr) return absent;
  const Value* own = physics_->has_material_temperature ? entry.find("temperature") : nullptr;
  const double temperature = own ? mean_of_diagonal(*own, at, time(), temperature_) : temperature_;
  const double value = mean_of_diagonal(*member, at, time(), temperature);
  return std::isfinite(value) ? value : absent;
}

Moduli Equation::moduli(const Entity& cell, const Point& at) const {
  const Value& entry = material(cell);
  Moduli found{.modulus = number(entry, names_->modulus, at)};
  if (is(EquationKind::curl)) found.modulus = 1 / found.modulus;
  if (is(EquationKind::solid)) {
    if (found.modulus == 0) found.modulus = 6 * (number(entry, "c10", at) + number(entry, "c01", at));
    found.poisson = std::clamp(number(entry, "poisson", at, 0.5), -0.99, 0.5);
    found.yields = entry.find("yield") != nullptr;
  }
  if (!std::isnormal(found.modulus) || found.modulus < 0) found.modulus = 1;
  return found;
}

std::vector<const Physics*> governing_physics(const Case& input) {
  std::vector<const Physics*> all;
  all.reserve(input.physics->parts.size());
  for (const Physics& part : input.physics->parts) all.push_back(&part);
  if (all.empty() && input.analysis != Analysis::fit && !equation_names(*input.physics).unknown.empty())
    all.push_back(input.physics);
  return all;
}

bool belongs_to(const Answer& answer, const Physics& physics, const Case& input) {
  if (input.physics->parts.empty()) return true;
  if (!answer.entry->field.value.empty()) return std::ranges::count(physics.fields, answer.entry->field.value) > 0;
  return std::ranges::any_of(answer.entry->keys.children,
                             [&](const Value& member) { return physics.keys.report.member(member.key) != nullptr; });
}

bool is_pointwise(const Answer& answer) {
  if (answer.entry == nullptr) return false;
  const ReportKind kind = answer.entry->kind;
  return kind == ReportKind::max || kind == ReportKind::min || kind == ReportKind::probe;
}

CellNumbers& own_shares(ErrorEstimate& estimate, const Mesh& mesh) {
  if (estimate.cells.use_count() != 1)
    estimate.cells = std::make_shared<CellNumbers>(estimate.cells ? *estimate.cells : CellNumbers());
  CellNumbers& cells = *estimate.cells;
  cells.resize(mesh.blocks.size());
  for (std::size_t block = 0; block < cells.size(); ++block) cells[block].resize(mesh.blocks[block].count);
  return cells;
}

std::vector<const Expression*> expressions_in(const Value& value) {
  if (value.meaning) return {&*value.meaning};
  std::vector<const Expression*> all;
  for (const Value& child : value.children)
    for (const Expression* one : expressions_in(child)) all.push_back(one);
  return all;
}

}  // namespace lobatto
