#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "basis/quadrature.h"
#include "model/sampling/batch.h"
#include "model/supports/resultant.h"

namespace lobatto {

/// Integrates loads such as convection or springs over the faces that reports include. A face is integrated once,
/// however many loads and reports it has. All solutions must be of one space. Nothing here communicates.
class LoadIntegrals {
 public:
  using Entries = std::span<const EntityIndex::Entry>;
  /// Fills in the force per area of a face's `loads` at each point. Only their `list` is the face's own, and the state
  /// has no gradients. Threads call it at once.
  using Density = std::function<void(Entries loads, const FaceState& state, std::span<Point> densities)>;

  /// `reported` lists the entities of each report, and `loaded` the faces of each load.
  /// Without `needs_positions`, densities are given the position 0 everywhere, and the moments mean nothing.
  LoadIntegrals(const Mesh& mesh, const EntityIndex& reported, const EntityIndex& loaded, int quadrature,
                bool needs_positions = true);

  /// Adds this rank's terms to the total of each report, by the operator's own rule.
  void add_to(std::span<Resultant> totals, const NodalValues& solution, const Density& density,
              const Pivot& pivot = {});

  /// [node][component]: this rank's terms of the integral of each basis function times the density.
  std::vector<double> nodal_forces(const NodalValues& solution, const Density& density);

 private:
  /// Faces of one kind, with what is the same for all solutions.
  struct Faces {
    Batch batch;
    Quadrature rule;
    std::vector<Entries> loads, reports;  ///< [face]
    std::vector<double> weights{};        ///< [face][point]
  };
  /// What depends on the mesh and the two indices alone, so that the points of a sweep can share it.
  struct FaceTables {
    EntityIndex reported, loaded;  ///< the faces point into these
    std::vector<Faces> kinds{};
  };
  class FaceDensities;

  static FaceTables tabulate_faces(const Mesh& mesh, const EntityIndex& reported, const EntityIndex& loaded,
                                   int quadrature);
  void list_nodes(const Space& space);

  std::shared_ptr<const FaceTables> tables_;
  std::vector<std::vector<std::int32_t>> nodes_;  ///< [kind][face][node]; empty until the first solution
  bool needs_positions_;
};

}  // namespace lobatto
