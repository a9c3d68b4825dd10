#include "run/coupled/parts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "run/coupled/temperature_scale.h"

namespace lobatto {
namespace {

/// Takes the keys of one physics out of a coupled case's document.
class PartBuilder {
 public:
  PartBuilder(const Case& whole, const Physics& physics, const LeadingFields& fields)
      : part_{whole}, fields_(&fields), is_leader_(physics.solves_temperature) {
    part_.input.physics = &physics;
    own_ = whole.study;
    own_.physics = physics.name;
    own_.parts.clear();
  }

  CoupledPart build() && {
    Case& input = part_.input;
    for (const char* list : {"materials", "boundaries", "contacts", "points"})
      if (Value* entries = input.document.find(list))
        take_entries(*entries, own_.schema->keys.member(list)->parts.front());
    input.boundary_groups.clear();
    for (const Value& entry : input.document["boundaries"].children)
      for (const Located<std::string>& name : names_of(&entry["groups"])) input.boundary_groups.push_back(name);
    const KeyRule& report = own_.schema->keys.member("report")->parts.front();
    std::erase_if(input.reports, [&](const ReportEntry& entry) {
      return entry.kind == ReportKind::of_physics && !is_own(entry.keys.children.front(), report);
    });
    if (!is_leader_) make_steady(input);
    return std::move(part_);
  }

 private:
  bool is_own(const Value& member, const KeyRule& record) const { return record.member(member.key, own_)->suits(own_); }

  void take_entries(Value& entries, const KeyRule& rule) {
    for (Value& entry : entries.children) {
      if (Value* thermal = entry.find("thermal_resistance"); thermal && is_leader_) thermal->key = "resistance";
      if (Value* electrical = entry.find("electrical_resistance"); electrical && own_.physics == "electric")
        electrical->key = "resistance";
      std::erase_if(entry.children, [&](const Value& member) { return !is_own(member, rule); });
      for (Value& member : entry.children)
        if (!is_leader_) give_fields(member, *rule.member(member.key, own_), entries.key);
    }
    const auto says_nothing = [&](const Value& entry) {
      return std::ranges::all_of(entry.children,
                                 [&](const Value& member) { return rule.member(member.key, own_)->physics.empty(); });
    };
    if (entries.key != "materials") std::erase_if(entries.children, says_nothing);
  }

  /// `key` is the rule of the entry's member that has the value.
  void give_fields(Value& value, const KeyRule& key, const std::string& list) {
    if (!value.meaning) {
      for (Value& child : value.children) give_fields(child, key, list);
      return;
    }
    Expression& expression = *value.meaning;
    const bool has_time = expression.depends_on(kernels::variable_time);
    const bool has_temperature = expression.depends_on(kernels::variable_temperature);
    if (!has_time && !has_temperature) return;
    if (list == "points")
      throw input_error(value.place, fmt::format("with heat, the points of {} cannot change in time", own_.physics),
                        "Give the load as a traction or a pressure, or solve the physics in `stages`.");
    if (has_time) note_time_dependence(expression, key.is_load);
    part_.uses_temperature = part_.uses_temperature || has_temperature;
    if (key.key == "voltage" || key.key == "displacement")
      part_.changes.fixed_values = true;
    else if (!key.is_load && key.key != "temperature" && key.key != "density")
      part_.changes.matrix = true;
    expression = expression.with(kernels::variable_time, Expression::of_field(fields_->time, value.place, "t"));
    // Such a material puts its own `temperature` in the place of T.
    if (list == "materials" && part_.input.physics->has_material_temperature && key.key != "temperature") return;
    expression = expression.with_temperature(Expression::of_field(fields_->temperature, value.place, "T"));
  }

  /// The heat goes with the square of a drive, and with a coefficient or its inverse. So it is curved in time even
  /// where they are straight.
  void note_time_dependence(const Expression& given, bool is_drive) {
    const auto add = [&](const char* formula, const Expression& argument) {
      part_.of_time.push_back(Expression::parse(formula, {}, given.place(), given.key()).with_temperature(argument));
    };
    part_.of_time.push_back(given);
    add(is_drive ? "T^2" : "1 / T", given);
    // A voltage may count from that of another electrode.
    if (const double first = given.roughly({}); is_drive && std::isnormal(first)) add("T^2", given.minus(first));
  }

  static void make_steady(Case& input) {
    input.analysis = Analysis::steady;
    input.has_steps = false;
    input.time = {};
    input.output.matrix = false;
  }

  CoupledPart part_;
  Study own_;
  const LeadingFields* fields_;
  bool is_leader_;
};

}  // namespace

void refuse_what_is_unclear(const Case& whole) {
  const bool has_current = whole.study.is_among({"electric"}), has_solid = whole.study.is_among({"elasticity"});
  for (const char* list : {"boundaries", "contacts"})
    for (const Value& entry : entries_of(whole.document, list))
      if (const Value* resistance = entry.find("resistance"); resistance && has_current)
        throw input_error(resistance->place, "with both electric and heat, a resistance could be of either",
                          "Write `thermal_resistance` or `electrical_resistance`.");
  for (const Value& entry : whole.document["materials"].children)
    if (const Value* temperature = entry.find("temperature"); temperature && temperature->text != "T")
      throw input_error(temperature->place, "the temperature is solved for, so a material cannot have one of its own",
                        "Remove it. A fixed temperature belongs in `boundaries`, and a first one in `time.initial`.");
  for (const Value& entry : whole.document["materials"].children)
    if (const Value* source = entry.find("source");
        source && has_current &&
        std::ranges::count(source->expression().given_fields(), "joule_heat", &GivenField::name) > 0)
      throw input_error(source->place,
                        "with both electric and heat the Joule heat is added already, so it would count twice",
                        "Take joule_heat out of this stage's source; the stage may have `materials` of its own.");
  if (has_solid) require_stated_temperatures(whole, whole);
  for (const ReportEntry& report : whole.reports) {
    if (report.kind == ReportKind::energy && has_solid)
      throw input_error(report.place, "with both heat and elasticity, an energy could be of either",
                        "Report it from a stage with one physics.");
    if (report.keys.find("conductance") != nullptr)
      throw input_error(report.place,
                        "a conductance matrix needs solves of its own, and is not found together with heat",
                        "Report it from a later stage with `physics: electric`, which takes this one's temperature.");
  }
}

CoupledPart part_of(const Case& whole, const Physics& physics, const LeadingFields& fields) {
  return PartBuilder(whole, physics, fields).build();
}

}  // namespace lobatto
