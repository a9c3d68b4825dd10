#include "cluster/plan/survey.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "mesh/box.h"
#include "problem/forms/cell_classes.h"
#include "problem/job.h"

namespace lobatto {
namespace {

/// The same body and sides, and cells of about the same shape. Counts stay multiples of 6, as Kershaw's map needs.
Box with_few_cells(Box box) {
  constexpr double most = 20'000;
  while (std::accumulate(box.cells.begin(), box.cells.end(), 1.0, std::multiplies<>()) > most)
    for (int& count : box.cells)
      if (count > 6) count = 6 * ((count - 1) / 12 + 1);
  return box;
}

std::array<double, 3> geometry_shares(const Mesh& mesh) {
  std::array<double, 3> shares{};
  for (const CellBlock& block : mesh.blocks)
    for (const GeometryClass geometry : classify_cells(block)) ++shares[static_cast<int>(geometry)];
  mesh.communicator.reduce(std::span<double>(shares), MPI_SUM);
  const double cells = shares[0] + shares[1] + shares[2];
  for (double& share : shares) share /= cells;
  return shares;
}

}  // namespace

Survey survey_case(const Case& input, const Communicator& communicator) {
  MeshSource source = input.mesh;
  source.refine = 0;
  if (source.box) {
    check_box(*source.box, source.place);
    source.box = with_few_cells(*source.box);
  }
  const Mesh mesh = load_mesh(source, communicator);

  const std::unique_ptr<Backend> backend = open_backend("cpu/ref", communicator);
  Summary summary;
  Job job{input, mesh, *backend, summary};
  job.check_only = true;
  run_analysis(job);

  Survey survey{Census(mesh), mesh.space_dimension};
  for (const CellBlock& block : mesh.blocks) survey.geometry_order = std::max(survey.geometry_order, block.order);
  survey.geometry_shares = geometry_shares(mesh);
  return survey;
}

}  // namespace lobatto
