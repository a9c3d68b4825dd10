#include "physics/solid/linkage.h"

#include <petscmat.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "base/exchange.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/mapped_points.h"
#include "solvers/amg/petsc_objects.h"

namespace lobatto {
namespace {

/// The joints between two pieces, as a 12 by 12 Gram matrix on both their rigid modes: the mean of g gᵀ, where the row
/// g gives the gap at one joint along one axis.
struct Coupling {
  std::array<int, 2> pieces{};
  std::array<double, 144> gram{};
};

/// Sends the couplings of all ranks to rank 0.
std::vector<Coupling> gather_couplings(const Mesh& mesh, const SupportStiffness& supports,
                                       const std::vector<Joint>& joints) {
  std::map<std::array<int, 2>, std::vector<const Joint*>> by_pair;
  for (const Joint& joint : joints) by_pair[joint.pieces].push_back(&joint);
  Mail<Coupling> mail;
  for (const auto& [pieces, shared] : by_pair) {
    std::array<long double, 144> sum{};
    for (const Joint* joint : shared)
      for (const Point& axis : coordinate_axes) {
        std::array<double, 12> gap{};
        std::ranges::copy(supports.extent(pieces[0]).displacement(joint->positions[0], axis), gap.begin());
        std::ranges::copy(supports.extent(pieces[1]).displacement(joint->positions[1], plus_scaled({}, -1, axis)),
                          gap.begin() + 6);
        for (int k = 0; k < 144; ++k) sum[k] += static_cast<long double>(gap[k / 12]) * gap[k % 12];
      }
    Coupling& coupling = mail[0].emplace_back(Coupling{pieces});
    for (int k = 0; k < 144; ++k) coupling.gram[k] = static_cast<double>(sum[k] / (3 * shared.size()));
  }
  return deliver(mesh.communicator, std::move(mail));
}

/// The sparse stiffness matrix of the pieces as rigid bodies, on one rank. Its rows are [piece][rigid mode], scaled so
/// that each piece's largest entries are about 1.
class LinkageMatrix {
 public:
  LinkageMatrix(int pieces, const Mesh& mesh, const SupportStiffness& supports, const std::vector<Coupling>& couplings)
      : rows_(6 * pieces) {
    using petsc::check;
    std::vector<PetscInt> lengths(rows_, 6);
    std::vector<double> sizes(pieces, 1);
    for (const Coupling& coupling : couplings)
      for (const int piece : coupling.pieces) {
        for (int k = 0; k < 6; ++k) lengths[6 * piece + k] = std::min<PetscInt>(lengths[6 * piece + k] + 6, rows_);
        sizes[piece] += 1.0 / 3;
      }
    check(MatCreateSeqAIJ(PETSC_COMM_SELF, rows_, rows_, 0, lengths.data(), matrix_.out()));
    std::vector<double> scales;
    for (int piece = 0; piece < pieces; ++piece) {
      RigidModeGram gram = supports.of(piece);
      scales.insert(scales.end(), 6, 1 / std::sqrt(sizes[piece] + std::max({gram[0], gram[7], gram[14]})));
      for (const int absent : absent_rigid_modes(mesh)) gram[7 * absent] += sizes[piece];
      add({&piece, 1}, gram.data());
    }
    for (const Coupling& coupling : couplings) add(coupling.pieces, coupling.gram.data());
    check(MatAssemblyBegin(matrix_.get(), MAT_FINAL_ASSEMBLY));
    check(MatAssemblyEnd(matrix_.get(), MAT_FINAL_ASSEMBLY));
    const petsc::Vector scaling = petsc::vector_over(scales, Communicator::self());
    check(MatDiagonalScale(matrix_.get(), scaling.get(), scaling.get()));
  }

  /// A random combination of all unresisted motions, of length 1, found by inverse iteration. Empty if there are none.
  std::vector<double> free_motion() {
    using petsc::check;
    constexpr double shift = least_support_stiffness / 10;
    constexpr int iterations = 12;
    check(MatShift(matrix_.get(), shift));
    const petsc::Matrix factors = factorize();
    std::vector<double> motion(rows_), next(rows_);
    std::mt19937 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): every run must give the same answer
    for (double& entry : motion) entry = std::uniform_real_distribution(-1.0, 1.0)(random);
    double growth = 0;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      check(MatSolve(factors.get(), petsc::vector_over(motion, Communicator::self()).get(),
                     petsc::vector_over(next, Communicator::self()).get()));
      growth = std::sqrt(std::inner_product(next.begin(), next.end(), next.begin(), 0.0));
      std::ranges::transform(next, motion.begin(), [&](double entry) { return entry / growth; });
    }
    return 1 / growth < least_support_stiffness ? motion : std::vector<double>();
  }

 private:
  void add(std::span<const int> pieces, const double* gram) {
    std::vector<PetscInt> rows;
    for (const int piece : pieces)
      for (int k = 0; k < 6; ++k) rows.push_back(6 * piece + k);
    const auto count = static_cast<PetscInt>(rows.size());
    petsc::check(MatSetValues(matrix_.get(), count, rows.data(), count, rows.data(), gram, ADD_VALUES));
  }

  petsc::Matrix factorize() const {
    using petsc::check;
    petsc::Matrix factors;
    petsc::Owned<IS, ISDestroy> rows, columns;
    MatFactorInfo info;
    check(MatFactorInfoInitialize(&info));  // the defaults accept any pivot, however small
    info.fill = 5;
    check(MatGetOrdering(matrix_.get(), MATORDERINGND, rows.out(), columns.out()));
    check(MatGetFactor(matrix_.get(), MATSOLVERPETSC, MAT_FACTOR_LU, factors.out()));
    check(MatLUFactorSymbolic(factors.get(), matrix_.get(), rows.get(), columns.get(), &info));
    check(MatLUFactorNumeric(factors.get(), matrix_.get(), &info));
    return factors;
  }

  PetscInt rows_;
  petsc::Matrix matrix_;
};

}  // namespace

std::vector<Joint> joints_between(const Mesh& mesh, const Parts& pieces) {
  const Space space = make_space(mesh, 2);  // so that the middle of a curved edge is a joint too
  const auto for_each_node = [&](const auto& visit) {
    for (const Batch& batch : cell_batches(mesh)) {
      const ClosureNodes nodes(batch, space);
      MappedPoints map(batch, nodes.element().nodes());
      for (const int cell : batch.cells) {
        const auto& positions = map.positions(cell);
        const double size = length_of(difference(positions.back(), positions.front()));
        for (int node = 0; node < nodes.size(); ++node)
          visit(static_cast<std::size_t>(nodes(cell, node)), pieces.part[batch.block][cell], positions[node], size);
      }
    }
  };
  // For each node, one of its owner's cells is chosen, and the other cells are joined to that one.
  std::vector<double> leaders(4 * static_cast<std::size_t>(space.count));  // [node][x, y, z, piece]
  for_each_node([&](std::size_t node, int piece, const Point& at, double /*size*/) {
    if (node >= static_cast<std::size_t>(space.owned_count)) return;
    std::ranges::copy(at, &leaders[4 * node]);
    leaders[4 * node + 3] = piece;
  });
  combine_shared(space, std::span(leaders), Combine::sum, 4);
  std::vector<Joint> joints;
  for_each_node([&](std::size_t node, int piece, const Point& at, double size) {
    const double* leader = &leaders[4 * node];
    const Point there{leader[0], leader[1], leader[2]};
    const bool is_periodic = length_of(difference(at, there)) > 1e-3 * size;
    if (is_periodic || piece != leader[3])
      joints.push_back({{piece, static_cast<int>(leader[3])}, {at, is_periodic ? there : at}});
  });
  return joints;
}

std::vector<std::int32_t> moving_pieces(const Mesh& mesh, const Parts& pieces, const SupportStiffness& supports,
                                        const std::vector<Joint>& joints) {
  constexpr double at_rest = 1e-6;  // relative to the length of the whole motion
  const std::vector<Coupling> couplings = gather_couplings(mesh, supports, joints);
  std::vector<std::int32_t> moves(pieces.count);
  mesh.communicator.together([&] {
    if (!mesh.communicator.is_root()) return;
    const std::vector<double> motion = LinkageMatrix(pieces.count, mesh, supports, couplings).free_motion();
    for (std::size_t i = 0; i < motion.size(); ++i)
      if (std::abs(motion[i]) > at_rest) moves[i / 6] = 1;
  });
  mesh.communicator.broadcast(moves);
  return moves;
}

}  // namespace lobatto
