#include "run/coupled/physics.h"

#include <algorithm>
#include <map>
#include <utility>

#include "model/fields/own_adjoints.h"
#include "model/fields/solution_sampler.h"
#include "run/coupled/followers.h"

namespace lobatto {
namespace {

/// A follower's field, as a function of the temperature's solution. It reads the follower's latest solution.
Field as_field_of_leader(const Field& own, const Follower& follower) {
  Field field = own;
  field.compute = [whole = std::make_shared<const Field>(whole_of(own)), &follower](SolutionSampler& leader,
                                                                                    std::span<Lanes> result) {
    std::ranges::copy(leader.other_field(*whole, follower.solution->nodal()), result.begin());
  };
  field.needs_gradient = true;  // so that no caller takes it for a function of the leader's values
  field.given_jumps = nullptr;
  field.term = nullptr;
  return field;
}

class CoupledModel final : public Model {
 public:
  CoupledModel(const Case& input, const Mesh& mesh)
      : followers_(std::make_unique<Followers>(input, mesh)),
        leading_case_(part_of(input, input.physics->parts.front(), {}).input) {
    leading_case_.coupling = followers_.get();
    leader_ = leading_case_.physics->bind(leading_case_, mesh);
    followers_->electric_joints().require_one_temperature(*leader_, mesh);
  }

  Observables observables() const override {
    Observables all = leader_->observables();
    OwnAdjoints adjoints = *all.own_adjoints;
    for (const Follower& follower : followers_->all()) {
      adjoints.followers.push_back(
          {&follower.part.input, follower.model->observables(), &follower.solution, follower.heat.has_value()});
      for (const Field& field : adjoints.followers.back().observables.fields)
        all.fields.push_back(as_field_of_leader(field, follower));
    }
    all.own_adjoints = std::make_shared<const OwnAdjoints>(std::move(adjoints));
    all.bind_own_reports = [this](std::span<const ReportEntry> entries) { return bind_reports_of_parts(entries); };
    return all;
  }

  std::vector<CellMatrix> cell_matrices() const override {
    std::vector<CellMatrix> all = leader_->cell_matrices();
    for (const Follower& follower : followers_->all())
      for (const CellMatrix matrix : follower.model->cell_matrices())
        if (std::ranges::count(all, matrix) == 0) all.push_back(matrix);
    return all;
  }

  void check_values(int points) const override {
    leader_->check_values(points);
    for (const Follower& follower : followers_->all()) follower.model->check_values(points);
  }

  Needs needs() const override {
    constexpr double vectors_of_a_solver = 20;  // with its multigrid, and its solutions on the host
    Needs needs = leader_->needs();
    needs.memory.extra_vectors += 10;  // of Newton's method, and of the mixing of its steps
    for (const Follower& follower : followers_->all()) {
      const Needs own = follower.model->needs();
      needs.memory.extra_vectors += vectors_of_a_solver * own.memory.components;
      // The operator's factors in both precisions, and the heat that is set free.
      needs.memory.extra_numbers += 1 + (follower.part.changes.matrix ? 1.5 * own.memory.point_numbers : 0);
    }
    return needs;
  }

  AnySystem discretize(Backend& backend) const override { return leader_->discretize(backend); }

  void complete(const Solution& solution, Backend& backend) const override {
    const std::shared_ptr<void> on_device = followers_->begin(solution, backend);
    if (!followers_->follow(solution.load_time, [&] { return solution; })) throw Error(*followers_->failure());
    followers_->settle(solution);
  }

 private:
  Reports bind_reports_of_parts(std::span<const ReportEntry> entries) const {
    std::vector<std::pair<Reports, const Follower*>> parts;
    const auto add = [&](const Case& input, const Model& model, const Follower* follower) {
      std::vector<ReportEntry> own = input.reports;
      std::erase_if(own, [](const ReportEntry& entry) { return entry.kind != ReportKind::of_physics; });
      if (!own.empty()) parts.emplace_back(model.observables().bind_own_reports(own), follower);
    };
    add(leading_case_, *leader_, nullptr);
    for (const Follower& follower : followers_->all()) add(follower.part.input, *follower.model, &follower);

    return [parts, wanted = std::vector(entries.begin(), entries.end())](const Solution& temperature) {
      std::map<std::string, ReportValue> by_name;
      for (const auto& [reports, follower] : parts)
        for (ReportValue& value : reports(follower ? *follower->solution : temperature)) by_name[value.name] = value;
      std::vector<ReportValue> values;
      values.reserve(wanted.size());
      for (const ReportEntry& entry : wanted) values.push_back(by_name.at(entry.name));
      return values;
    };
  }

  std::unique_ptr<Followers> followers_;
  Case leading_case_;
  std::unique_ptr<Model> leader_;
};

void check_parts(const Case& input) {
  refuse_what_is_unclear(input);
  for (const Physics& physics : input.physics->parts) physics.check(part_of(input, physics, {}).input);
}

Physics coupling_of(const std::vector<std::string>& names, const std::vector<Physics>& single) {
  Physics coupled{.name = coupled_name(names),
                  .analyses = {Analysis::steady, Analysis::transient},
                  .keys = {},
                  .fields = {},
                  .default_fields = {},
                  .bind = bind_as<CoupledModel>,
                  .check = check_parts,
                  .solves_temperature = true};
  for (const std::string& name : names) {
    const Physics& part = coupled.parts.emplace_back(*std::ranges::find(single, name, &Physics::name));
    coupled.fields = field_list({coupled.fields, part.fields});
    coupled.default_fields = field_list({coupled.default_fields, part.default_fields});
  }
  const auto resistance = [](const char* key, const char* meaning) {
    return schema::expression().with_temperature().above(0).as(key, meaning);
  };
  if (std::ranges::count(names, "electric") > 0)
    coupled.keys.boundary =
        schema::record({resistance("thermal_resistance", "The `resistance` of heat."),
                        resistance("electrical_resistance", "That of electric. Its heat is added.")});
  return coupled;
}

}  // namespace

std::vector<Physics> coupled_physics(const std::vector<Physics>& single) {
  return {coupling_of({"heat", "electric"}, single), coupling_of({"heat", "elasticity"}, single),
          coupling_of({"heat", "electric", "elasticity"}, single)};
}

}  // namespace lobatto
