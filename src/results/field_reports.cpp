#include "results/field_reports.h"

#include <fmt/core.h>

#include "base/log.h"
#include "base/text.h"
#include "mesh/groups.h"
#include "mesh/search/locate.h"
#include "model/sampling/describe.h"
#include "model/sampling/mapped_points.h"
#include "model/sampling/named_groups.h"
#include "model/sampling/place_points.h"
#include "results/extremes/extremes.h"
#include "results/lower_bound.h"
#include "results/reductions.h"

namespace lobatto {
namespace {

std::vector<const Group*> groups_of(const ReportEntry& entry, const Mesh& mesh) {
  return named_groups(mesh, entry.groups, entry.kind == ReportKind::energy ? mesh.dimension : 0, mesh.dimension);
}

ReportValue value_of(const std::string& name, const Field& field, std::vector<double> components) {
  components.resize(field.reported_components);
  return {.name = name, .values = std::move(components), .is_list = field.components > 1, .at = {}};
}

Location locate_probe(const ReportEntry& entry, const Mesh& mesh) {
  const Point point = point_in_space(mesh, entry.at, entry.place, "probe " + in_quotes(entry.name));
  std::vector<std::vector<bool>> allowed;
  for (const CellBlock& block : mesh.blocks) allowed.emplace_back(block.count);
  for (const Batch& batch : region_of(entry, mesh, /*from_all_sides=*/true))
    for (const int cell : batch.cells) allowed[batch.block][cell] = true;
  const auto wanted = [&](int block, int cell) -> bool { return allowed[block][cell]; };

  const std::optional<Location> location = locate(mesh, point, wanted);
  const std::string probe = fmt::format("probe {} at {}", in_quotes(entry.name), describe_point(mesh, point));
  const std::string_view region = entry.groups.empty() ? "the mesh" : "the cells of its groups";
  if (!location)
    throw input_error(
        entry.place, fmt::format("{} is outside {}", probe, region),
        fmt::format("Move it into the {}. Coordinates are those after mesh.scale.", describe_cells(mesh, wanted)));
  if (location->distance > 0)
    log::notice(fmt::format("{} is {:.2g} outside {}; it reads the nearest point", probe, location->distance, region));
  return *location;
}

FieldReport bind_probe(const ReportEntry& entry, const Field& field, const Mesh& mesh) {
  return [name = entry.name, field, &mesh, location = locate_probe(entry, mesh)](const NodalValues& solution) {
    std::vector<double> components;
    if (mesh.communicator.rank() == location.rank) {
      FieldSampler sampler(field, solution, location.block, {&location.reference, 1});
      const std::span<const double> sample = sampler(location.cell);
      components.assign(sample.begin(), sample.end());
    }
    mesh.communicator.broadcast(components, location.rank);
    return value_of(name, field, components);
  };
}

FieldReport bind_extreme(const ReportEntry& entry, const Field& field, const Mesh& mesh) {
  if (field.components > 1)
    throw input_error(
        entry.field.place, fmt::format("{} has several components, so it has no largest or smallest value", field.name),
        field.components > 3 ? fmt::format("Use von_mises, principal_1, or a component such as {}_xx.", field.name)
                             : fmt::format("Use {0}_magnitude, or a component such as {0}_x.", field.name));
  const Extreme extreme = entry.kind == ReportKind::max ? Extreme::max : Extreme::min;
  return [name = entry.name, field, &mesh, extreme,
          region = region_of(entry, mesh, field.needs_gradient)](const NodalValues& solution) {
    const auto [value, place] = find_extreme(extreme, field, solution, region);
    ReportValue report = value_of(name, field, {value});
    if (place) report.at.assign(place->begin(), place->begin() + mesh.space_dimension);
    return report;
  };
}

void check_one_dimension(const ReportEntry& entry, const Mesh& mesh) {
  const std::vector<const Group*> groups = groups_of(entry, mesh);
  for (const Group* group : groups)
    if (group->dimension != groups.front()->dimension)
      throw input_error(entry.place,
                        fmt::format("report {} mixes {} ({}) with {} ({})", in_quotes(entry.name),
                                    kind_of_group(groups.front()->dimension), label_of(*groups.front()),
                                    kind_of_group(group->dimension), label_of(*group)),
                        "Make a report for each kind.");
}

FieldReport bind_integral(const ReportEntry& entry, const Field& field, const Mesh& mesh, int quadrature) {
  check_one_dimension(entry, mesh);
  std::vector<Batch> region = region_of(entry, mesh, field.needs_gradient);
  const double divisor = entry.kind == ReportKind::mean ? total_measure(mesh, region, quadrature) : 1;
  return [name = entry.name, field, quadrature, divisor, region = std::move(region)](const NodalValues& solution) {
    std::vector<double> integrals = integrate(field, solution, region, quadrature);
    for (double& integral : integrals) integral /= divisor;
    return value_of(name, field, integrals);
  };
}

}  // namespace

std::vector<Batch> region_of(const ReportEntry& entry, const Mesh& mesh, bool from_all_sides) {
  if (entry.groups.empty()) return cell_batches(mesh);
  const std::vector<const Group*> groups = groups_of(entry, mesh);
  std::vector<Batch> region;
  if (!from_all_sides) region = batches_of(mesh, groups);
  for (int dimension = 0; from_all_sides && dimension <= mesh.dimension; ++dimension) {
    const std::vector<Entity> members = members_with_dimension(groups, dimension);
    if (mesh.communicator.all(members.empty())) continue;
    for (Batch& batch : batches_from_all_sides(mesh, dimension, members)) region.push_back(std::move(batch));
  }
  if (mesh.communicator.all(region.empty()))
    throw input_error(entry.place, fmt::format("the groups of report {} are empty", in_quotes(entry.name)),
                      "Name groups that have members; `lobatto mesh` lists their sizes.");
  return region;
}

FieldReport bind_field_report(const ReportEntry& entry, const Field& field, const Mesh& mesh, int quadrature) {
  if (entry.kind == ReportKind::integral || entry.kind == ReportKind::energy)
    return bind_integral(entry, field, mesh, quadrature);
  const FieldReport report = entry.kind == ReportKind::probe  ? bind_probe(entry, field, mesh)
                             : entry.kind == ReportKind::mean ? bind_integral(entry, field, mesh, quadrature)
                                                              : bind_extreme(entry, field, mesh);
  return refusing_below_bound(field, report);
}

}  // namespace lobatto
