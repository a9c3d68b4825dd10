#include "model/interfaces/mortar_rows.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/exchange.h"
#include "mesh/geometry/vectors.h"
#include "mesh/pairing/tied_faces.h"

namespace lobatto {
namespace {

/// [node][component]: the sums of share(face, node) over all ranks' faces.
template <std::size_t components, class Share>
std::vector<double> combined_at_nodes(const FaceProjections& projections, const Space& space, const Share& share) {
  std::vector<double> sums(space.count * components);
  for (std::size_t face = 0; face < projections.faces.size(); ++face)
    for (std::size_t node = 0; node < projections.local_nodes[face].size(); ++node) {
      const std::size_t local = projections.local_nodes[face][node];
      const std::array<double, components> own = share(projections.faces[face], node, local);
      for (std::size_t i = 0; i < components; ++i) sums[local * components + i] += own[i];
    }
  combine_shared(space, std::span(sums), Combine::sum, components);
  return sums;
}

/// [node]: positive on a crease, where the flux or traction jumps.
std::vector<double> creases_of(const FaceProjections& projections, const Space& space) {
  const std::vector<double> normals = combined_at_nodes<3>(
      projections, space, [](const FaceProjection& face, std::size_t, std::size_t) { return face.normal; });
  const double half_angle_cosine = std::sqrt((1 + crease_cosine) / 2);
  return combined_at_nodes<1>(projections, space, [&](const FaceProjection& face, std::size_t, std::size_t node) {
    const Point mean{normals[3 * node], normals[3 * node + 1], normals[3 * node + 2]};
    return std::array{dot(mean, face.normal) > half_angle_cosine * length_of(mean) ? 0.0 : 1.0};
  });
}

}  // namespace

MortarRows mortar_rows(const FaceProjections& projections, const Space& space, const std::vector<bool>& is_kept) {
  const std::vector<double> trust = combined_at_nodes<1>(
      projections, space,
      [](const FaceProjection& face, std::size_t node, std::size_t) { return std::array{face.trust[node]}; });
  const std::vector<double> integrals =
      combined_at_nodes<1>(projections, space, [](const FaceProjection& face, std::size_t node, std::size_t) {
        return std::array{face.is_projected() ? std::reduce(face.mass[node].begin(), face.mass[node].end()) : 0};
      });
  const std::vector<double> creases = creases_of(projections, space);

  MortarRows rows{{}, std::vector<bool>(space.count)};
  for (std::int32_t node = 0; node < space.count; ++node) rows.is_slave[node] = trust[node] > 0 && !is_kept[node];
  std::vector<TiedFace> projected;
  for (std::size_t index = 0; index < projections.faces.size(); ++index) {
    const FaceProjection& face = projections.faces[index];
    std::vector<TiedNode> nodes;
    for (const std::int32_t local : projections.local_nodes[index]) {
      const std::size_t node = nodes.size();
      nodes.push_back({rows.is_slave[local], rows.is_slave[local] && creases[local] == 0, integrals[local]});
      for (std::size_t master = 0; rows.is_slave[local] && master < face.values[node].size(); ++master)
        rows.terms.push_back(
            {face.nodes[node], face.masters[master], face.trust[node] / trust[local] * face.values[node][master]});
    }
    if (face.is_projected()) projected.push_back({face, std::move(nodes)});
  }
  std::ranges::copy(moment_corrections(space.mesh->communicator, std::move(projected), space.degree),
                    std::back_inserter(rows.terms));
  return rows;
}

std::vector<bool> master_nodes(const FaceProjections& projections, const Space& space) {
  const Communicator& communicator = space.mesh->communicator;
  const auto home_of = [&](std::int64_t node) { return home_rank(node, communicator); };
  Mail<std::int64_t> mail;
  for (const std::int64_t node : projections.masters) mail[home_of(node)].push_back(node);
  std::vector<std::int64_t> known = deliver(communicator, std::move(mail));
  std::ranges::sort(known);

  std::vector<std::int64_t> asked;
  for (const FaceProjection& face : projections.faces) asked.insert(asked.end(), face.nodes.begin(), face.nodes.end());
  const std::vector<int> answers = ask_ranks(
      communicator, asked, home_of, [&](std::int64_t node) { return std::ranges::binary_search(known, node) ? 1 : 0; });
  std::vector<std::int32_t> marks(space.count);
  auto answer = answers.begin();
  for (const std::vector<std::int32_t>& nodes : projections.local_nodes)
    for (const std::int32_t node : nodes) marks[node] = *answer++;
  combine_shared(space, std::span(marks), Combine::max);
  return {marks.begin(), marks.end()};
}

}  // namespace lobatto
