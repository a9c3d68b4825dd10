#include "space/hanging_nodes.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "base/exchange.h"
#include "basis/nedelec.h"
#include "kernels/oriented.h"
#include "mesh/geometry/vectors.h"
#include "mesh/hanging.h"

namespace lobatto {
namespace {

const SubEntity& face_in_cell(const Mesh& mesh, const Entity& face) {
  return reference_cell(mesh.blocks[face.block].shape).entities[mesh.dimension - 1][face.index];
}

/// The unknowns of an edge element whose segments lie in a face.
std::vector<int> segments_in_face(const NedelecElement& element, int face) {
  const std::vector<int>& closure = element.lattice().closure(2, face);
  const auto has = [&](int node) { return std::ranges::find(closure, node) != closure.end(); };
  std::vector<int> found;
  for (int unknown = 0; unknown < element.size(); ++unknown)
    if (has(element.segments()[unknown].tail) && has(element.segments()[unknown].head)) found.push_back(unknown);
  return found;
}

/// Takes a point of a hexahedron's hanging face to the reference cell of the master's hexahedron.
Point in_master_cell(const Mesh& mesh, const HangingFace& face, const Point& point) {
  const std::vector<Point>& vertices = reference_cell(Shape::hexahedron).vertices;
  const std::vector<int>& corners = face_in_cell(mesh, face.face).vertices;
  Point in_face{};
  for (int i = 0; i < 2; ++i) in_face[i] = dot(point, difference(vertices[corners[i + 1]], vertices[corners[0]]));
  return point_in_cell(Shape::hexahedron, face_in_cell(mesh, face.master), face.in_master(in_face, 2));
}

}  // namespace

/// The unknowns that a space has on faces, and how those of a hanging face follow from its master's.
class HangingNodes::Traces {
 public:
  Traces(const Space& space, bool has_edges) : space_(&space), mesh_(space.mesh), has_edges_(has_edges) {}

  /// The face's entries of Space::cell_nodes. Those of an edge space are oriented.
  std::vector<std::int32_t> entries(const Entity& face) {
    const std::vector<std::int32_t>& all = space_->cell_nodes[face.block];
    const std::size_t first = all.size() / mesh_->blocks[face.block].count * face.cell;
    std::vector<std::int32_t> found;
    for (const int unknown : unknowns(face)) found.push_back(all[first + unknown]);
    return found;
  }

  std::int32_t node_of(std::int32_t entry) const { return has_edges_ && entry >= 0 ? kernels::node_of(entry) : entry; }
  double sign_of(std::int32_t entry) const { return has_edges_ && kernels::is_flipped(entry) ? -1 : 1; }

  /// Calls visit(i, entry) for the face's entries that hang: all but that at a vertex of the master.
  template <class Visit>
  void for_each_hanging(const HangingFace& face, const Visit& visit) {
    const std::vector<std::int32_t> own = entries(face.face);
    const Shape shape = face_in_cell(*mesh_, face.face).shape;
    const std::vector<Point>& vertices = reference_cell(shape).vertices;
    int kept = -1;
    for (int vertex = 0; vertex < std::ssize(vertices) && !has_edges_; ++vertex)
      if (std::ranges::find(vertices, face.corners[vertex]) != vertices.end())
        kept = lagrange_element(shape, space_->degree).closure(0, vertex).front();
    for (int i = 0; i < std::ssize(own); ++i)
      if (i != kept && own[i] >= 0) visit(i, own[i]);
  }

  /// [node]: the lowest rank that has it on a hanging face, or `nobody`. Collective.
  std::vector<std::int32_t> first_ranks() {
    std::vector<std::int32_t> ranks(space_->count, nobody);
    for (const HangingFace& face : mesh_->hanging->faces)
      for_each_hanging(face, [&](int, std::int32_t entry) { ranks[node_of(entry)] = mesh_->communicator.rank(); });
    combine_shared(*space_, std::span(ranks), Combine::min);
    return ranks;
  }

  /// [entry of the face][entry of the master]
  const std::vector<double>& weights(const HangingFace& face) {
    const Shape shape = face_in_cell(*mesh_, face.face).shape;
    std::vector<double>& table =
        weights_[{shape, has_edges_ ? face.face.index : 0, has_edges_ ? face.master.index : 0, face.corners}];
    if (!table.empty()) return table;
    if (has_edges_) return table = circulations(face);
    const Element& element = lagrange_element(shape, space_->degree);
    std::vector<Point> points = element.nodes();
    for (Point& point : points) point = face.in_master(point, mesh_->dimension - 1);
    return table = element.tabulate(points).values;
  }

  static constexpr std::int32_t nobody = std::numeric_limits<std::int32_t>::max();

 private:
  const std::vector<int>& unknowns(const Entity& face) {
    const Shape shape = mesh_->blocks[face.block].shape;
    if (!has_edges_) return lagrange_element(shape, space_->degree).closure(mesh_->dimension - 1, face.index);
    std::vector<int>& segments = segments_[face.index];
    if (segments.empty()) segments = segments_in_face(nedelec_element(shape, space_->degree), face.index);
    return segments;
  }

  /// Those of the master's functions along the face's segments.
  std::vector<double> circulations(const HangingFace& face) {
    const NedelecElement& element = nedelec_element(Shape::hexahedron, space_->degree);
    std::vector<double> table;
    for (const int segment : unknowns(face.face)) {
      Circulation sum = element.circulation(segment);
      const std::size_t count = sum.points.size();
      for (std::size_t i = 0; i < count; ++i) {
        const Point head = in_master_cell(*mesh_, face, plus_scaled(sum.points[i], 1, sum.tangents[i]));
        sum.points[i] = in_master_cell(*mesh_, face, sum.points[i]);
        sum.tangents[i] = difference(head, sum.points[i]);
      }
      const std::vector<double> values = element.tabulate(sum.points, {.values = true});
      for (const int unknown : unknowns(face.master)) {
        double& weight = table.emplace_back(0);
        for (std::size_t k = 0; k < 3 * count; ++k)
          weight += sum.tangents[k % count][k / count] * values[k * element.size() + unknown];
      }
    }
    return table;
  }

  const Space* space_;
  const Mesh* mesh_;
  bool has_edges_;
  std::map<int, std::vector<int>> segments_;  ///< by a hexahedron's face
  std::map<std::tuple<Shape, int, int, std::array<Point, 4>>, std::vector<double>> weights_;
};

HangingNodes::HangingNodes(const Space& space) : HangingNodes(space, Traces(space, /*has_edges=*/false)) {}

HangingNodes HangingNodes::of_edges(const Space& edges) { return {edges, Traces(edges, /*has_edges=*/true)}; }

HangingNodes::HangingNodes(const Space& space, Traces&& traces) : space_(&space) {
  const Mesh& mesh = *space.mesh;
  if (!mesh.hanging) return;
  const int rank = mesh.communicator.rank();
  std::vector<std::int32_t> ranks = traces.first_ranks();
  for (const std::int32_t first : ranks) is_hanging_.push_back(first != Traces::nobody);

  Mail<Entity> questions;
  for (const HangingFace& face : mesh.hanging->faces) questions[face.rank].push_back(face.master);
  Mail<Master> replies;
  for (const auto& [asker, faces] : exchange_mail(mesh.communicator, std::move(questions)))
    for (const Entity& face : faces)
      for (const std::int32_t entry : traces.entries(face))
        replies[asker].push_back({rank, entry, entry < 0 ? -1 : space.global_number(traces.node_of(entry))});
  std::map<int, int> next;  // by rank: the first master of the next face
  for (const auto& [sender, nodes] : exchange_mail(mesh.communicator, std::move(replies))) {
    next[sender] = static_cast<int>(masters_.size());
    masters_.insert(masters_.end(), nodes.begin(), nodes.end());
  }

  for (const HangingFace& face : mesh.hanging->faces) {
    const std::vector<double>& weights = traces.weights(face);
    const auto count = static_cast<int>(std::lround(std::sqrt(weights.size())));
    const int first = std::exchange(next[face.rank], next[face.rank] + count);
    traces.for_each_hanging(face, [&](int i, std::int32_t entry) {
      const std::int32_t node = traces.node_of(entry);
      if (std::exchange(ranks[node], Traces::nobody) != rank) return;
      for (int k = 0; k < count; ++k)
        if (const double weight = weights[i * count + k]; std::abs(weight) > 1e-13)
          terms_.push_back(
              {node, first + k, traces.sign_of(entry) * traces.sign_of(masters_[first + k].node) * weight});
    });
  }
  for (Master& master : masters_) master.node = traces.node_of(master.node);
}

std::vector<bool> HangingNodes::flags(const Space& space) {
  std::vector<bool> hangs(space.count);
  if (!space.mesh->hanging) return hangs;
  const std::vector<std::int32_t> ranks = Traces(space, /*has_edges=*/false).first_ranks();
  for (std::int32_t node = 0; node < space.count; ++node) hangs[node] = ranks[node] != Traces::nobody;
  return hangs;
}

HangingNodes HangingNodes::absolute() const {
  HangingNodes copy = *this;
  for (Term& term : copy.terms_) term.weight = std::abs(term.weight);
  return copy;
}

void HangingNodes::interpolate(std::span<double> values, int components) const {
  if (!space_->mesh->hanging) return;
  const std::size_t width = components;
  Mail<std::int32_t> questions;
  for (const Master& master : masters_) questions[master.rank].push_back(master.node);
  Mail<double> replies;
  for (const auto& [asker, nodes] : exchange_mail(space_->mesh->communicator, std::move(questions))) {
    std::vector<double>& reply = replies[asker];
    for (const std::int32_t node : nodes)
      for (std::size_t k = 0; k < width; ++k) reply.push_back(node < 0 ? 0 : values[node * width + k]);
  }
  const std::vector<double> of_masters = deliver(space_->mesh->communicator, std::move(replies));
  std::vector<double> sums(values.size());
  for (const Term& term : terms_)
    for (std::size_t k = 0; k < width; ++k)
      sums[term.node * width + k] += term.weight * of_masters[term.master * width + k];
  combine_shared(*space_, std::span(sums), Combine::sum, components);
  for (std::size_t entry = 0; entry < values.size(); ++entry)
    if (is_hanging_[entry / width]) values[entry] = sums[entry];
}

void HangingNodes::pass_to_masters(std::span<double> values, int components) const {
  if (!space_->mesh->hanging) return;
  const std::size_t width = components;
  std::vector<double> shares(masters_.size() * width);
  for (const Term& term : terms_)
    for (std::size_t k = 0; k < width; ++k)
      shares[term.master * width + k] += term.weight * values[term.node * width + k];
  struct Share {
    std::size_t entry;
    double value;
  };
  Mail<Share> mail;
  for (std::size_t i = 0; i < shares.size(); ++i)
    if (const Master& master = masters_[i / width]; shares[i] != 0)
      mail[master.rank].push_back({master.node * width + i % width, shares[i]});
  std::vector<double> sums(values.size());
  for (const Share& share : deliver(space_->mesh->communicator, std::move(mail))) sums[share.entry] += share.value;
  combine_shared(*space_, std::span(sums), Combine::sum, components);
  for (std::size_t entry = 0; entry < values.size(); ++entry)
    values[entry] = is_hanging_[entry / width] ? 0 : values[entry] + sums[entry];
}

}  // namespace lobatto
