#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "base/exchange.h"
#include "mesh/adapt/bisection/interfaces.h"

namespace lobatto {

/// The edges that have been cut, and the vertices in their middles. Those are numbered after the mesh's own.
class Midpoints {
 public:
  /// Both must outlive it.
  Midpoints(const Mesh& mesh, const Interfaces& interfaces);

  /// -1 if the edge is whole.
  std::int32_t find(std::int32_t from, std::int32_t to) const {
    std::int32_t middle = vertices_[std::max(from, to)].last_middle;
    while (middle >= 0 && vertices_[middle].lower_end != std::min(from, to)) middle = vertices_[middle].previous_middle;
    return middle;
  }

  /// Cuts the edge, unless it is cut.
  std::int32_t cut(std::int32_t from, std::int32_t to);

  /// Whether an edge at this vertex has been cut since forget_news().
  bool has_news(std::int32_t vertex) const { return has_news_[vertex] != 0; }
  void forget_news() { std::fill(has_news_.begin(), has_news_.end(), 0); }

  /// Repeats this rank's new cuts of interfaces on their partners. Returns whether any rank had some. Collective.
  bool exchange();

  /// Mesh::global_vertices, for the old vertices and the new. Collective.
  std::vector<std::int64_t> global_numbers() const;

 private:
  /// Each vertex heads a list of the middles of its edges to lower vertices.
  struct Vertex {
    std::int32_t last_middle = -1, previous_middle = -1, lower_end = -1;
  };
  /// A point as a weighted mean of vertices of the coarse mesh, which ascend. The weights are exact.
  struct Site {
    Corners vertices = no_corners;
    std::array<double, 4> weights{};

    void add(std::int32_t vertex, double weight);
    double weight_of(std::int32_t vertex) const;
    auto operator<=>(const Site&) const = default;
  };
  /// An edge inside an interface, by the weights of its ends on Interface::vertices.
  struct Cut {
    int interface = 0;
    std::array<std::array<double, 3>, 2> ends{};
  };

  std::int32_t add(std::int32_t from, std::int32_t to, bool tells_partners);
  void note_on_interface(std::int32_t from, std::int32_t to, std::int32_t middle, bool tells_partners);
  Site site_of(std::int32_t vertex) const;
  std::int32_t vertex_at(const Corners& vertices, const std::array<double, 3>& weights) const;

  const Mesh* mesh_;
  const Interfaces* interfaces_;
  std::vector<Vertex> vertices_;
  std::vector<char> has_news_;
  std::vector<bool> may_be_on_interface_;
  std::unordered_map<std::int32_t, Site> sites_;  ///< of the new vertices on interfaces
  std::map<Site, std::int32_t> vertices_at_;      ///< its inverse
  Mail<Cut> untold_;
};

}  // namespace lobatto
