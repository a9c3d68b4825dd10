#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace lobatto {

/// The ways to list the N vertices of a point, line, triangle or quadrilateral that keep its shape. For faces, 2 v and
/// 2 v + 1 are the two that start at vertex v.
template <std::size_t N>
    inline constexpr std::array < std::array<int, N>,
    N<3 ? N : 2 * N> symmetries{};
template <>
inline constexpr std::array<std::array<int, 2>, 2> symmetries<2>{{{0, 1}, {1, 0}}};
template <>
inline constexpr std::array<std::array<int, 3>, 6> symmetries<3>{
    {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}};
template <>
inline constexpr std::array<std::array<int, 4>, 8> symmetries<4>{
    {{0, 1, 2, 3}, {0, 2, 1, 3}, {1, 0, 3, 2}, {1, 3, 0, 2}, {2, 0, 3, 1}, {2, 3, 0, 1}, {3, 1, 2, 0}, {3, 2, 1, 0}}};

/// Puts an entity's vertex numbers in the one order that every cell around it arrives at: the lowest, then the lower
/// of its neighbours. Returns the index of the symmetry that does so.
template <class Number, std::size_t N>
int orient(std::array<Number, N>& vertices) {
  int symmetry = static_cast<int>(std::min_element(vertices.begin(), vertices.end()) - vertices.begin());
  if constexpr (N > 2) {
    const std::array<int, N>& order = symmetries<N>[2 * symmetry];
    symmetry = 2 * symmetry + (vertices[order[1]] > vertices[order[2]] ? 1 : 0);
  }
  const std::array<Number, N> given = vertices;
  for (std::size_t i = 0; i < N; ++i) vertices[i] = given[symmetries<N>[symmetry][i]];
  return symmetry;
}

/// Calls visit.operator()<N>() for N = vertex_count, which is 1 to 4.
template <class Visitor>
decltype(auto) with_vertex_count(std::size_t vertex_count, Visitor&& visit) {
  switch (vertex_count) {
    case 1: return visit.template operator()<1>();
    case 2: return visit.template operator()<2>();
    case 3: return visit.template operator()<3>();
    default: return visit.template operator()<4>();
  }
}

}  // namespace lobatto
