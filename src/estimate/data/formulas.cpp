#include "estimate/data/formulas.h"

#include <algorithm>
#include <array>

#include "estimate/data/enclosure.h"
#include "model/case/spectral.h"
#include "model/physics.h"

namespace lobatto {
namespace {

FormulaRole role_in_material(const KeyRule& rule, const EquationNames& names) {
  const auto is_among = [&](std::initializer_list<std::string_view> keys) {
    return std::ranges::count(keys, rule.key) > 0;
  };
  if (is_among({"temperature", "reference_temperature", "expansion"})) return FormulaRole::thermal_strain;
  if (rule.is_load) return FormulaRole::load;
  const bool is_weight = is_among({"density", "specific_heat", "velocity", "reaction", "permittivity"});
  return is_weight && rule.key != names.modulus ? FormulaRole::weight : FormulaRole::stiffness;
}

FormulaRole role_on_boundary(const KeyRule& rule, const EquationNames& names) {
  if (rule.key == names.fixed) return FormulaRole::fixed_value;
  if (rule.key == "ambient") return FormulaRole::ambient;
  return rule.is_load ? FormulaRole::load : FormulaRole::weight;
}

FormulaRole role_at_start(const KeyRule& /*rule*/, const EquationNames& /*names*/) {
  return FormulaRole::initial_value;
}

/// Walks a case's document beside the rules of one physics.
class FormulaWalk {
 public:
  using RoleOf = FormulaRole (*)(const KeyRule&, const EquationNames&);

  FormulaWalk(const Case& input, const Physics& physics) : input_(&input), names_(&equation_names(physics)) {}

  void add(const Value& record, const KeyRule& rules, RoleOf role_of, DataFormula formula) {
    for (const Value& member : record.children) {
      const KeyRule* rule = rules.member(member.key);
      if (rule == nullptr || !matters(*rule, record)) continue;
      if (rule->kind == KeyRule::Kind::record) {
        add(member, *rule, role_of, formula);
        continue;
      }
      formula.role = role_of(*rule, *names_);
      formula.record = &record;
      formula.key = member.key;
      const bool is_load = formula.role != FormulaRole::stiffness && formula.role != FormulaRole::weight;
      if (is_load && finds_modes(input_->analysis)) continue;
      for (const Expression* expression : expressions_in(member)) {
        formula.expression = expression;
        if (may_be_rough(*expression)) formulas.push_back(formula);
      }
    }
  }

  std::vector<DataFormula> formulas;

 private:
  bool matters(const KeyRule& rule, const Value& record) const {
    return rule.matters(input_->study) || std::ranges::any_of(rule.activators, [&](const std::string& key) {
             return record.find(key) != nullptr || input_->document.find(key) != nullptr;
           });
  }

  const Case* input_;
  const EquationNames* names_;
};

}  // namespace

std::vector<DataFormula> doubtful_formulas(const Case& input, const Physics& physics) {
  FormulaWalk walk(input, physics);
  int material = 0;
  for (const Value& entry : entries_of(input.document, "materials"))
    walk.add(entry, physics.keys.material, role_in_material, {.material = material++});
  for (const Value& entry : entries_of(input.document, "boundaries"))
    walk.add(entry, physics.keys.boundary, role_on_boundary, {.faces = names_of(entry.find("groups"))});
  const bool starts =
      input.analysis == Analysis::transient && (input.physics == &physics || physics.solves_temperature);
  if (starts) walk.add(input.document["time"], physics.keys.time, role_at_start, {});
  return std::move(walk.formulas);
}

}  // namespace lobatto
