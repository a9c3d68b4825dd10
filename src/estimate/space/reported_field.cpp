#include "estimate/space/reported_field.h"

#include <algorithm>
#include <cmath>

#include "base/large_vector.h"
#include "model/fields/solution_sampler.h"
#include "model/fields/turned_field.h"
#include "results/field_reports.h"

namespace lobatto {
namespace {

/// Whether the point is near the box around a cell's nodes. A curved cell may bulge out of that.
bool is_near_nodes(std::span<const Point> nodes, const Point& point, int dimension) {
  Point lower = nodes.front(), upper = lower;
  for (const Point& node : nodes)
    for (int i = 0; i < 3; ++i) {
      lower[i] = std::min(lower[i], node[i]);
      upper[i] = std::max(upper[i], node[i]);
    }
  const double margin = 0.25 * (upper[0] - lower[0] + upper[1] - lower[1] + upper[2] - lower[2]);
  for (int i = 0; i < dimension; ++i)
    if (point[i] < lower[i] - margin || point[i] > upper[i] + margin) return false;
  return true;
}

}  // namespace

ReportedField::ReportedField(const Evidence& evidence, const ReportEntry& entry)
    : field(find_field(evidence.observables.fields, entry.field)),
      whole_components(field.measure ? field.measure->components : field.components) {
  const std::string& name = field.measure ? field.measure->whole_name : field.name;
  if (name == evidence.observables.fields.front().name && !evidence.solution.edges) kind = Kind::unknown;
  if (evidence.observables.flux && name == evidence.observables.flux->name) kind = Kind::flux;
  if (const Value* axes = entry.keys.find("axes"))
    field = turned_field(std::move(field), cylindrical_axes_of((*axes)["cylindrical"], evidence.mesh), evidence.mesh);
}

double ReportedField::error_in(const CellError& cell, double magnitude) const {
  if (kind == Kind::unknown) return cell.value_error;
  if (kind == Kind::flux) return cell.flux_error;
  double power = whole_components == 1 ? 2 : 1;  // most scalars are densities of energy
  if (!field.needs_gradient) power = 0.5;        // it is continuous, as a velocity or a contact's pressure is
  return power * cell.gradient_error * magnitude;
}

double magnitude_in(const Field& field, const Solution& solution, const Entity& cell) {
  const Field whole = whole_of(field);
  FieldSampler sampler(whole, solution.nodal(), cell.block,
                       reference_cell(solution.space->mesh->blocks[cell.block].shape).vertices);
  const std::span<const double> values = sampler(cell.cell);
  double largest = 0;
  for (std::size_t first = 0; first < values.size(); first += whole.components)
    largest = std::max(largest, length_of_entries(values.subspan(first, whole.components)));
  return largest;
}

Location locate_for(const ReportEntry& entry, const Mesh& mesh, std::span<const double> coordinates) {
  Point point{};
  std::copy_n(coordinates.begin(), std::min<std::size_t>(coordinates.size(), mesh.space_dimension), point.begin());
  std::vector<std::vector<char>> wanted;
  const bool has_region = !entry.groups.empty() && entry.kind != ReportKind::of_physics;  // a line's is its field
  for (const CellBlock& block : mesh.blocks) wanted.emplace_back(block.count, has_region ? 0 : 1);
  if (has_region)
    for (const Batch& batch : region_of(entry, mesh, /*from_all_sides=*/true))
      for (const int cell : batch.cells) wanted[batch.block][cell] = 1;
  for (std::size_t block = 0; block < wanted.size(); ++block)
    for_each_index(mesh.blocks[block].count, 4096, [&](std::int64_t cell) {
      if (wanted[block][cell] != 0 &&
          !is_near_nodes(mesh.blocks[block].coordinates_of(static_cast<int>(cell)), point, mesh.space_dimension))
        wanted[block][cell] = 0;
    });
  const PointLocator locator(mesh, [&](int block, int cell) { return wanted[block][cell] != 0; });
  return locator.locate({&point, 1}).front();
}

}  // namespace lobatto
