#include "solvers/amg/aggregation.h"

#include <utility>
#include <vector>

#include "kernels/loops/aggregates.h"
#include "operators/displacements.h"
#include "solvers/amg/coarse_points.h"

namespace lobatto::amg {
namespace {

using kernels::NodeMotions;

/// How heavy each link of a level is, and each node's heaviest.
struct LinkWeights {
  LinkWeights(const DistributedMatrix& matrix, const GhostColumns& ghosts, const NodeMotions& motions)
      : of_links(matrix.device(), matrix.local.entries()), heaviest(matrix.device(), matrix.local.shape.columns) {
    const kernels::MatrixView rows = matrix.local.view();
    for_each_entry(matrix.local, kernels::WeighLinks{{}, rows, motions, of_links.data()});
    for_each_row(matrix.device(), rows.rows, kernels::HeaviestLinks{{}, rows, of_links.data(), heaviest.data()});
    ghosts.fill(heaviest);
  }

  Array<unsigned char> links_above(double threshold, const BlockMatrix& matrix) const {
    Array<unsigned char> links(matrix.device(), matrix.entries());
    for_each_entry(matrix,
                   kernels::StrongLinks{{}, matrix.view(), of_links.data(), heaviest.data(), threshold, links.data()});
    return links;
  }

  Array<double> of_links;
  Array<double> heaviest;
};

/// A matrix with a 1 in the column of each node's aggregate. A node that is coupled to no other has none.
DistributedMatrix find_aggregates(const StrongGraph& graph, const Array<double>& weights) {
  const DistributedMatrix& matrix = graph.matrix;
  Device& device = matrix.device();
  const MatrixShape shape{matrix.rows(), matrix.local.shape.columns};
  Array<double> has_aggregate(device, shape.columns);
  DistributedMatrix aggregates = injection(matrix, choose_coarse_points(graph, Spacing::aggregates));
  for (int ring = 0; ring < 2; ++ring) {
    device.for_each(shape.rows, kernels::RowLengths{{}, aggregates.local.view(), has_aggregate.data()});
    graph.ghosts.fill(has_aggregate);
    const kernels::FollowNeighbour rule{
        {}, matrix.local.view(), weights.data(), graph.links.data(), has_aggregate.data()};
    aggregates = product({build_rows(device, shape, rule), matrix.ghosts, matrix.communicator}, aggregates);
  }
  return aggregates;
}

/// For each local column of a matrix of aggregates; see kernels::FitAggregate.
struct FittedAggregates {
  FittedAggregates(const DistributedMatrix& aggregates, const Array<double>& own_motions, NodeMotions fine)
      : coarse{nullptr, fine.modes(), fine.dimension},
        motions(aggregates.device(), Index{aggregates.local.shape.columns} * coarse.stride()),
        inverses(aggregates.device(), Index{aggregates.local.shape.columns} * fine.modes() * fine.modes()) {
    coarse.data = motions.data();
    const DistributedMatrix members = transposed(aggregates);
    Array<double> of_members = GhostColumns(members).extended(own_motions, fine.stride());
    fine.data = of_members.data();
    for_each_row(members.device(), members.rows(),
                 kernels::FitAggregate{{}, members.local.view(), fine, coarse, inverses.data()});
    const GhostColumns ghosts(aggregates);
    ghosts.fill(motions, coarse.stride());
    ghosts.fill(inverses, fine.modes() * fine.modes());
  }

  NodeMotions coarse;
  Array<double> motions;
  Array<double> inverses;
};

}  // namespace

Aggregation::Aggregation(const Dofs& displacements) : dimension_(displacements.components()) {
  Device& device = displacements.device();
  const Space& space = displacements.space();
  const Array<Point> positions(device, current_positions(displacements));
  const SlantedNodes held = held_nodes(displacements);
  const Array<int> nodes(device, held.nodes);
  const Array<double> projectors(device, held.projectors);
  NodeMotions motions{nullptr, dimension_, dimension_};
  motions_ = Array<double>(device, Index{space.count} * motions.stride());
  motions.data = motions_.data();
  const auto* coordinates = reinterpret_cast<const double*>(positions.data());
  device.for_each(space.count, kernels::FinestMotions{{}, motions, coordinates, space.first_global, nullptr, nullptr});
  device.for_each(nodes.size(), kernels::FinestMotions{
                                    {}, motions, coordinates, space.first_global, nodes.data(), projectors.data()});
}

DistributedMatrix Aggregation::interpolation(const DistributedMatrix& matrix, const JacobiBlocks& jacobi,
                                             double largest) {
  // Aggregates follow the thin direction of cells that are more than 2.5 times as long as thick. Without the faint
  // links, a circuit board's second level has 14 blocks in a row instead of 94, for the same iterations.
  constexpr double strong = 0.15, faint = 0.1;
  Device& device = matrix.device();
  const kernels::MatrixView rows = matrix.local.view();
  const GhostColumns ghosts(matrix);
  NodeMotions fine{nullptr, rows.height, dimension_};
  Array<double> motions = ghosts.extended(motions_, fine.stride());
  fine.data = motions.data();
  const LinkWeights weights(matrix, ghosts, fine);

  DistributedMatrix tentative =
      find_aggregates({matrix, ghosts, weights.links_above(strong, matrix.local)}, weights.of_links);
  FittedAggregates fitted(tentative, motions, fine);
  tentative.local.reset_blocks(rows.height, fine.modes());
  for_each_entry(tentative.local,
                 kernels::TentativeBlock{{}, tentative.local.writable(), fine, fitted.coarse, fitted.inverses.data()});

  const double weight = 1.4 / largest;
  const Array<unsigned char> links = weights.links_above(faint, matrix.local);
  const kernels::JacobiStep step{{}, rows, links.data(), weight};
  DistributedMatrix smoothed =
      product({build_rows(device, matrix.local.shape, step), matrix.ghosts, matrix.communicator}, tentative);
  for_each_row(device, rows.rows,
               kernels::AddFaintLinks{{},
                                      rows,
                                      links.data(),
                                      weight,
                                      tentative.local.view(),
                                      fine,
                                      fitted.coarse,
                                      fitted.inverses.data(),
                                      smoothed.local.writable()});
  scale_blocks(jacobi.inverse.values.data(), smoothed.local, nullptr);
  motions_ = std::move(fitted.motions);
  return smoothed;
}

}  // namespace lobatto::amg
