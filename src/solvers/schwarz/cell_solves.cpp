#include "solvers/schwarz/cell_solves.h"

#include <fmt/core.h>

#include "kernels/laws/box_inverse.h"
#include "solvers/schwarz/box_basis.h"
#include "solvers/schwarz/overlap.h"

namespace lobatto::schwarz {
namespace {

LawHandle box_law(int dimension) {
  if (dimension == 1) return handle_of(kernels::BoxInverse<1>{});
  return dimension == 2 ? handle_of(kernels::BoxInverse<2>{}) : handle_of(kernels::BoxInverse<3>{});
}

/// The cell data of BoxInverse, each over its diagonal in the middle of the cell. There, stiffness over mass is
/// `ratio`.
std::vector<double> boxes_of(const CellMetrics& metrics, const CellSet& cells, int degree, double ratio) {
  const int dimension = dimension_of(cells.shape);
  std::vector<double> boxes;
  // Without this, modes that cost next to nothing in a flat cell would be solved for too boldly in its unlike
  // neighbour.
  const double least = 0.25 / (degree * degree);
  for (const int cell : cells.cells) {
    const CellMetric metric = metrics(cells.block, cell);
    double size = metric.reaction / ratio;
    for (int d = 0; d < dimension; ++d) size += metric.tensor[d][d];
    for (int d = 0; d < dimension; ++d) boxes.push_back(metric.tensor[d][d] / size + least);
    boxes.push_back(metric.reaction / size);
  }
  return boxes;
}

}  // namespace

CellSolves cell_solves(const Form& form) {
  Backend& backend = form.test->backend();
  const Space& space = form.test->space();
  const int dimension = space.mesh->dimension;
  const Overlap overlap = grow_cells(space);
  const auto dofs = std::make_shared<Dofs>(backend, overlap.space, 1);
  const BoxBasis modes = box_modes(dimension, space.degree);
  const BoxBasis diagonal = box_diagonal(dimension, space.degree);
  const double ratio = diagonal.rule.factor.points[diagonal.basis->points / 2][0];

  CellSolves solves{{dofs, dofs, {}}, {dofs, dofs, {}}};
  for (int block = 0; block < std::ssize(space.mesh->blocks); ++block) {
    const auto cells = std::make_shared<const CellSet>(select_cells(*space.mesh, block));
    const bool overlaps = overlap_layers(space.degree) > 0;
    const auto restriction = std::make_shared<const Restriction>(
        Restriction{.nodes = Array<int>(backend.device(), overlap.cell_nodes[block]),
                    .cell_nodes = modes.basis->cell_nodes(),
                    .has_gaps = overlaps,
                    .reaches_inner_nodes = !overlaps});
    const Binding boxes = stored(data_from_host(backend, [metrics = form.metrics, cells, degree = space.degree, ratio] {
      return boxes_of(metrics, *cells, degree, ratio);
    }));
    const auto part = [&](const char* what, const BoxBasis& box) {
      const Binding u{restriction, box.basis};
      const std::string name =
          fmt::format("the Schwarz {} on {}, degree {}", what, name_of(cells->shape), space.degree);
      return SubOperator{name, cells, box.rule, box_law(dimension), {u, boxes, Binding{}}, {u}};
    };
    solves.exact.parts.push_back(part("solve", modes));
    solves.diagonal.parts.push_back(part("weights", diagonal));
  }
  return solves;
}

}  // namespace lobatto::schwarz
