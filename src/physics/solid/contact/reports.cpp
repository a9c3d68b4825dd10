#include "physics/solid/contact/reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "mesh/geometry/vectors.h"
#include "mesh/groups.h"
#include "model/fields/solution_sampler.h"
#include "model/sampling/named_groups.h"
#include "physics/solid/contact/pairs.h"

namespace lobatto {
namespace {

constexpr const char* pressure_name = "contact_pressure";

bool is_contact_force(const ReportEntry& entry) { return entry.keys.find("contact_force") != nullptr; }

std::vector<const Group*> reported_faces(const ReportEntry& entry, const Mesh& mesh) {
  return named_groups(mesh, entry.groups, mesh.dimension - 1, mesh.dimension - 1);
}

/// Collective.
void require_in_contact(const ReportEntry& entry, std::span<const ContactPair> pairs, const Mesh& mesh) {
  const auto is_in_contact = [&](const Entity& face) {
    return std::ranges::any_of(pairs, [&](const ContactPair& pair) {
      return std::ranges::binary_search(pair.faces, face) || std::ranges::binary_search(pair.others, face);
    });
  };
  for (const Group* group : reported_faces(entry, mesh))
    if (!mesh.communicator.any(std::ranges::any_of(group->members, is_in_contact)))
      throw input_error(entry.place, fmt::format("no contact acts on {}", in_quotes(label_of(*group))),
                        "Name faces of an entry of `contacts` that is not tied.");
}

/// Between its nodes, the polynomial dips below 0 beside the edge of a contact. That part is cut off.
Field pressure_field() {
  const auto compute = [](SolutionSampler& solution, std::span<Lanes> result) {
    std::ranges::copy(solution.attached(pressure_name), result.begin());
  };
  return measure_of({.name = "signed_contact_pressure", .compute = compute}, pressure_name,
                    {Measure::Kind::convex, [](const double* pressure) { return std::max(0.0, *pressure); }});
}

/// The reports of contact forces, among those that `bind_others` gives. Collective.
Reports bind_reports(std::span<const ReportEntry> entries, const Case& input, const Mesh& mesh,
                     const std::function<Reports(std::span<const ReportEntry>)>& bind_others) {
  std::vector<ReportEntry> rest;
  std::map<std::ptrdiff_t, std::string> names;  // by their place among the entries
  for (std::ptrdiff_t i = 0; i < std::ssize(entries); ++i) {
    if (is_contact_force(entries[i])) {
      require_in_contact(entries[i], bind_contact_pairs(input, mesh), mesh);
      names[i] = entries[i].name;
    } else {
      rest.push_back(entries[i]);
    }
  }
  return [others = bind_others(rest), names](const Solution& solution) {
    std::vector<ReportValue> values = others(solution);
    for (const auto& [place, name] : names)
      values.insert(values.begin() + place,
                    {.name = name, .values = solution.solved_reports.at(name), .is_list = true, .at = {}});
    return values;
  };
}

}  // namespace

void attach_tractions(const Case& input, std::shared_ptr<const Space> space, Tractions tractions, Solution& solution) {
  const Mesh& mesh = *space->mesh;
  solution.attached[pressure_name] =
      std::make_shared<const Solution>(Solution{.space = std::move(space), .values = std::move(tractions.pressures)});
  for (const ReportEntry& entry : input.reports) {
    if (!is_contact_force(entry)) continue;
    const std::vector<Entity> faces = members_of(reported_faces(entry, mesh));
    Point total{};
    for (const auto& [face, force] : tractions.forces)
      if (std::ranges::binary_search(faces, face)) total = plus_scaled(total, 1, force);
    mesh.communicator.reduce(std::span<double>(total), MPI_SUM);
    solution.solved_reports[entry.name].assign(total.begin(), total.begin() + mesh.dimension);
  }
}

Observables with_contact(Observables others, const Case& input, const Mesh& mesh) {
  if (has_sliding_contact(input)) others.fields.push_back(pressure_field());
  others.bind_own_reports = [&input, &mesh,
                             bind = std::move(others.bind_own_reports)](std::span<const ReportEntry> entries) {
    return bind_reports(entries, input, mesh, bind);
  };
  return others;
}

}  // namespace lobatto
