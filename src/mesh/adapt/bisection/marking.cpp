#include "mesh/adapt/bisection/marking.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/exchange.h"
#include "mesh/geometry/geometry.h"

namespace lobatto {
namespace {

/// The two vertices of a tetrahedron that are neither of these.
std::array<int, 2> other_vertices(int one, int another) {
  int first = 0;
  while (first == one || first == another) ++first;
  return {first, 6 - one - another - first};
}

/// Orders the edges by length, in the same way in every cell that has them or their periodic partners.
class EdgeOrder {
 public:
  using Key = std::tuple<double, std::int64_t, std::int64_t>;

  EdgeOrder(const Mesh& mesh, const Interfaces& interfaces)
      : mesh_(&mesh), interfaces_(&interfaces), positions_(mesh.global_vertices.size()) {
    for (const CellBlock& block : mesh.blocks) {
      const Element& geometry = lagrange_element(block.shape, block.order);
      for (int corner = 0; corner <= mesh.dimension; ++corner) {
        const int node = geometry.closure(0, corner)[0];
        for (int cell = 0; cell < block.count; ++cell)
          positions_[block.vertices_of(cell)[corner]] = block.coordinates_of(cell)[node];
      }
    }
    agree_on_lengths();
  }

  Key operator()(std::int32_t from, std::int32_t to) const {
    const auto [low, high] = std::minmax(mesh_->global_vertices[from], mesh_->global_vertices[to]);
    const int interface = interfaces_->find(sorted({from, to, no_corner, no_corner}));
    return {interface < 0 ? squared_length(from, to) : agreed_[interface], low, high};
  }

 private:
  /// In a metric that is slightly skewed, so that directions settle ties, and neither round-off nor vertex numbers do.
  double squared_length(std::int32_t from, std::int32_t to) const {
    const Point edge = difference(positions_[to], positions_[from]);
    const double skew = dot(edge, {0.7548776662, 0.5698402910, 0.3247179572});
    return dot(edge, edge) + 1e-4 * skew * skew;
  }

  void agree_on_lengths() {
    struct Length {
      int interface;
      double squared;
    };
    Mail<Length> mail;
    for (const Interfaces::Interface& interface : interfaces_->all()) {
      const bool is_edge = interface.vertices[2] == no_corner;
      agreed_.push_back(is_edge ? squared_length(interface.vertices[0], interface.vertices[1]) : 0);
      if (!is_edge) continue;
      for (const Match& partner : interface.partners) mail[partner.rank].push_back({partner.theirs, agreed_.back()});
    }
    for (const auto& [interface, squared] : deliver(mesh_->communicator, std::move(mail)))
      agreed_[interface] = std::max(agreed_[interface], squared);
  }

  const Mesh* mesh_;
  const Interfaces* interfaces_;
  std::vector<Point> positions_;  ///< [vertex]
  std::vector<double> agreed_;    ///< [interface]
};

Marking marking_by_length(std::span<const std::int32_t> vertices, const EdgeOrder& order) {
  const auto count = static_cast<int>(vertices.size());
  std::array<std::array<EdgeOrder::Key, 4>, 4> keys;
  for (int from = 0; from < count; ++from)
    for (int to = from + 1; to < count; ++to) keys[from][to] = order(vertices[from], vertices[to]);
  const auto longest_without = [&](int vertex) {
    std::array<int, 2> best{-1, -1};
    for (int from = 0; from < count; ++from)
      for (int to = from + 1; to < count; ++to)
        if (from != vertex && to != vertex && (best[0] < 0 || keys[from][to] > keys[best[0]][best[1]]))
          best = {from, to};
    return best;
  };
  Marking marking{.edge = longest_without(-1)};
  for (int face = 0; count == 4 && face < 4; ++face) {
    const auto [from, to] = longest_without(face);
    marking.newest[face] = 6 - face - from - to;
  }
  return marking;
}

}  // namespace

Marking Marking::of_child(int dimension, int end) const {
  const int cut = edge[end], kept = edge[1 - end];
  if (dimension == 1) return *this;
  if (dimension == 2) return {.edge = {kept, 3 - kept - cut}};
  const bool is_planar = newest[cut] == newest[kept];  // the first edges of its four faces lie in one plane
  Marking child{other_vertices(cut, newest[cut]), {cut, cut, cut, cut}, is_planar && !is_flagged};
  child.newest[cut] = newest[cut];
  if (is_planar && is_flagged) child.newest[kept] = newest[cut];
  return child;
}

int Marking::code() const {
  int code = is_flagged ? 1 : 0;
  for (const int vertex : {newest[3], newest[2], newest[1], newest[0], edge[1], edge[0]}) code = 4 * code + vertex;
  return code;
}

Marking Marking::decoded(int code) {
  const auto digit = [code](int place) { return code >> 2 * place & 3; };
  return {{digit(0), digit(1)}, {digit(2), digit(3), digit(4), digit(5)}, digit(6) != 0};
}

CellData first_markings(const Mesh& mesh, const Interfaces& interfaces) {
  const EdgeOrder order(mesh, interfaces);
  CellData codes;
  for (const CellBlock& block : mesh.blocks)
    codes.push_back(tabulated<double>(block.count, 2048, [&](std::int64_t cell) {
      return marking_by_length(block.vertices_of(static_cast<int>(cell)), order).code();
    }));
  return codes;
}

}  // namespace lobatto
