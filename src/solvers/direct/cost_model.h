#pragma once

#include <functional>
#include <map>
#include <optional>

#include "basis/shape.h"
#include "solvers/direct/elimination.h"

namespace lobatto {

/// What the cost of a solve depends on. The counts are over all ranks.
struct ProblemCounts {
  std::map<Shape, double> cells;
  int degree = 1;
  int components = 1;
  double unknowns = 0;
  double cell_entries = 0;  ///< of all the cells' matrices
  /// The nodes of the Lagrange space of degree `node_degree`. Beside the cells, they tell how thin the body is.
  double nodes = 0;
  int node_degree = 1;
  bool is_solid = false;
  bool has_levels = true;       ///< a lower degree can be factorised as multigrid's coarse solve
  bool has_convection = false;  ///< the factorisation is then LU; see LinearSystem::convection
  double smoothing_effort = 1;  ///< the smoother's cost over that of Jacobi's on good cells
  double stretch = 1;           ///< the cells' mean distortion, which is about half their aspect ratio
  bool has_lines = false;       ///< the smoother has
  int ranks = 1;
  bool on_gpu = false;
  bool deterministic = false;
  double memory_bytes = 0;  ///< of a node's host
};

/// The work that a preconditioner is wanted for.
struct Demand {
  double solves = 1;
  int modes = 0;                  ///< the vectors of an eigensolver's block; 0 for linear solves
  bool operator_changes = false;  ///< between the solves
};

/// Estimates of seconds, from counts and from fixed rates that are typical of a core or a GPU. Nothing is timed, so a
/// run always chooses alike. A method is named by the degree that it factorises: 0 for multigrid with an algebraic
/// cycle below degree 1, the problem's own degree for the direct solver, and else multigrid down to that degree.
class CostModel {
 public:
  /// The true size of the factor at a degree. It is dear to find, so it is asked for only if the guess is promising.
  using SizeAt = std::function<direct::FactorSize(int degree)>;

  explicit CostModel(ProblemCounts counts);

  /// That of nested dissection on a slab as thick as the body is on average.
  direct::FactorSize guess(int degree) const;

  double set_up(int method, const direct::FactorSize& size) const;
  /// Of one iteration, or one of the eigensolver's whole block.
  double iteration(int method, const direct::FactorSize& size, const Demand& demand) const;
  /// With the set-up, if the method converges as it usually does.
  double total(int method, const direct::FactorSize& size, const Demand& demand) const;

  /// The host memory that the factorisation needs at its peak, on the rank that needs most.
  double peak_bytes(int degree, const direct::FactorSize& size) const;
  /// The same while the factor is used.
  double kept_bytes(int degree, const direct::FactorSize& size, const Demand& demand) const;
  /// Whether the peak leaves half of the memory to the rest.
  bool fits(int degree, const direct::FactorSize& size) const;

  /// The cheapest method from `lowest` up that fits the memory, if its total is under `seconds`.
  std::optional<int> cheapest(int lowest, double seconds, const Demand& demand, const SizeAt& size_at) const;
  /// The method to start with.
  int first_choice(const Demand& demand, const SizeAt& size_at) const;

 private:
  double unknowns(int degree) const;
  double cell_entries(int degree) const;
  double matrix_entries(int degree) const;
  /// How many ranks' worth of speed and memory the factorisation has.
  double sharing(const direct::FactorSize& size) const;
  /// Of a solve by multigrid.
  double usual_iterations(int method) const;
  /// LU has two triangles where Cholesky has one.
  double triangles() const { return counts_.has_convection ? 2 : 1; }
  double apply(int degree) const;
  double assembly(int degree) const;
  /// One application of the operator on each level that is smoothed.
  double smoothed_levels(int method) const;

  ProblemCounts counts_;
  int dimension_ = 0;
  double boxes_ = 0;   ///< the cells, counted as the fractions of a hexahedron or quadrilateral that they are
  double layers_ = 0;  ///< of boxes, across the body's thickness
};

/// The physical memory of this machine, or the lower limit that its control group or its shell has set.
double host_memory_bytes();

}  // namespace lobatto
