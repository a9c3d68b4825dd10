#include "physics/fit/measurements.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <string>

#include "model/binding/unconstrained_parts.h"
#include "model/case/point_source.h"
#include "model/sampling/describe.h"
#include "model/sampling/place_points.h"

namespace lobatto {
namespace {

void require_points_in_every_part(const Measurements& data) {
  const Mesh& mesh = *data.mesh;
  const Parts parts = connected_parts(mesh);
  std::vector<std::int32_t> measured(parts.count);
  for (const PlacedPoints::Held& point : data.placed->held()) measured[parts.part[point.block][point.cell]] = 1;
  mesh.communicator.reduce(std::span(measured), MPI_MAX);
  if (std::count(measured.begin(), measured.end(), 0) == 0) return;
  const int part = first_unconstrained_part(mesh, parts, measured);
  throw input_error(
      data.place,
      fmt::format("no point lies in one of the mesh's {} separate parts; it has {}", parts.count,
                  describe_cells(mesh, [&](int block, int cell) { return parts.part[block][cell] == part; })),
      "Give each part a value, or leave that part out of the mesh.");
}

}  // namespace

Measurements::Measurements(const Value& fit, const Mesh& its_mesh)
    : mesh(&its_mesh), place(fit["file"].place), smoothing(fit["smoothing"].number()) {
  const Communicator& communicator = mesh->communicator;
  for (const CellBlock& block : mesh->blocks) one_material.emplace_back(block.count);

  const PointSource source = point_source_of(fit);
  const std::string& column = fit["column"].text;
  const PointTable table =
      read_point_file(communicator, source.file, place, {mesh->space_dimension, source.scale, {column}});
  placed.emplace(place_points(PointLocator(*mesh), table, {.skip_outside = source.skips_outside}));
  values = placed->to_owners(table.columns.at(column));
  count = communicator.sum<std::int64_t>(std::ssize(values));
  if (count == 0)
    throw input_error(place, "none of the file's points is in the mesh",
                      fmt::format("The mesh has {}. Check the file's units, and fit.scale.", describe_cells(*mesh)));
  mean = communicator.sum(std::accumulate(values.begin(), values.end(), 0.0)) / static_cast<double>(count);
  for (double& value : values) value -= mean;
  require_points_in_every_part(*this);
}

}  // namespace lobatto
