#include "physics/solid/sliding_motions.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"

namespace lobatto {
namespace {

/// The root mean square of the normals' errors stays below this part of the largest that are likely.
constexpr double usual_error = 0.2;

/// Calls visit(part, position, normal) at the nodes of the curved supports. The normal is divided by the largest error
/// that it is likely to have.
template <class Visit>
void for_each_sliding_node(const SolidModel& model, const SupportStiffness& supports, const Visit& visit) {
  for (const Support& support : model.supports) {
    if (!support.surface) continue;
    for (const SlidingSurface::Face& face : support.surface->faces())
      for (std::size_t node = 0; node < face.normals.size(); ++node)
        visit(supports.part_of(face.entity), face.positions[node],
              plus_scaled({}, 1 / (0.02 + 1.5 * face.doubt), face.normals[node]));
  }
}

/// The eigenvectors of a Gram matrix within the span of some modes. Those that it hardly resists are among them.
std::vector<RigidMode> principal_motions(const double* gram, const std::vector<RigidMode>& modes) {
  if (modes.empty()) return {};
  const auto count = std::ssize(modes);
  const Eigen::MatrixXd given = Eigen::Map<const Eigen::MatrixXd>(modes.front().data(), 6, count);
  const Eigen::MatrixXd basis = given.householderQr().householderQ() * Eigen::MatrixXd::Identity(6, count);
  const Eigen::MatrixXd within = basis.transpose() * Eigen::Map<const Eigen::MatrixXd>(gram, 6, 6) * basis;
  std::vector<RigidMode> motions(count);
  Eigen::Map<Eigen::MatrixXd>(motions.front().data(), 6, count) =
      basis * Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(within).eigenvectors();
  return motions;
}

}  // namespace

std::vector<std::optional<std::vector<RigidMode>>> sliding_motions(const SolidModel& model,
                                                                   const SupportStiffness& supports,
                                                                   const std::vector<std::vector<RigidMode>>& free) {
  std::vector<std::optional<std::vector<RigidMode>>> remaining(free.size());
  if (std::ranges::all_of(model.supports, [](const Support& support) { return !support.surface; })) return remaining;
  const Communicator& communicator = model.mesh->communicator;
  std::vector<double> grams(36 * free.size()), counts(free.size());
  for_each_sliding_node(model, supports, [&](std::size_t part, const Point& at, const Point& normal) {
    const RigidMode row = supports.extent(static_cast<int>(part)).displacement(at, normal);
    for (int k = 0; k < 36; ++k) grams[36 * part + k] += row[k / 6] * row[k % 6];
    ++counts[part];
  });
  communicator.reduce(std::span(grams), MPI_SUM);
  communicator.reduce(std::span(counts), MPI_SUM);
  std::vector<std::vector<RigidMode>> motions(free.size());
  for (std::size_t part = 0; part < free.size(); ++part)
    motions[part] = principal_motions(&grams[36 * part], free[part]);

  std::vector<double> peaks(12 * free.size());  // [part][motion][across the faces, in any direction]
  for_each_sliding_node(model, supports, [&](std::size_t part, const Point& at, const Point& normal) {
    const auto& [centre, size] = supports.extent(static_cast<int>(part));
    double* peak = &peaks[12 * part];
    for (const RigidMode& mode : motions[part]) {
      const Point turned = cross({mode[3], mode[4], mode[5]}, difference(at, centre));
      const Point moved = plus_scaled({mode[0], mode[1], mode[2]}, 1 / size, turned);
      peak[0] = std::max(peak[0], std::abs(dot(moved, normal)));
      peak[1] = std::max(peak[1], length_of(moved));
      peak += 2;
    }
  });
  communicator.reduce(std::span(peaks), MPI_MAX);

  for (std::size_t part = 0; part < free.size(); ++part) {
    if (counts[part] == 0) continue;
    std::vector<RigidMode>& sliding = remaining[part].emplace();
    const double* peak = &peaks[12 * part];
    for (const RigidMode& mode : motions[part]) {
      double squares = 0;
      for (int k = 0; k < 36; ++k) squares += mode[k / 6] * grams[36 * part + k] * mode[k % 6];
      if (peak[0] <= peak[1] && squares <= counts[part] * std::pow(usual_error * peak[1], 2)) sliding.push_back(mode);
      peak += 2;
    }
  }
  return remaining;
}

}  // namespace lobatto
