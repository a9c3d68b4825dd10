#include "solvers/direct/vertex_order.h"

#include <petscmat.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <utility>

#if defined(PETSC_HAVE_PTSCOTCH) && defined(LOBATTO_HAS_SCOTCH)
#include <scotch.h>
#endif

#include "base/petsc.h"

namespace lobatto::direct {

Lists transposed(const Lists& lists, int item_count) {
  Lists result{std::vector<int>(item_count + 1), std::vector<int>(lists.items.size())};
  for (const int item : lists.items) ++result.offsets[item + 1];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  std::vector<int> next = result.offsets;
  for (int list = 0; list < lists.count(); ++list)
    for (const int item : lists[list]) result.items[next[item]++] = list;
  return result;
}

Lists vertex_graph(const Lists& vertices_of_cells, const Lists& cells_of_vertices) {
  Lists graph;
  std::vector<int> seen_from(cells_of_vertices.count(), -1);
  for (int vertex = 0; vertex < cells_of_vertices.count(); ++vertex) {
    for (const int cell : cells_of_vertices[vertex])
      for (const int other : vertices_of_cells[cell])
        if (std::exchange(seen_from[other], vertex) != vertex) graph.items.push_back(other);
    std::sort(graph.items.begin() + graph.offsets.back(), graph.items.end());
    graph.end_list();
  }
  return graph;
}

std::vector<int> minimum_degree_order(const Lists& graph) {
  using petsc::check;
#ifdef PETSC_HAVE_SUITESPARSE
  const char* method = MATORDERINGAMD;
#else
  const char* method = MATORDERINGND;  // PETSc's own minimum degree is too slow
#endif
  std::vector<PetscInt> offsets(graph.offsets.begin(), graph.offsets.end());
  std::vector<PetscInt> columns(graph.items.begin(), graph.items.end());
  std::vector<double> ones(columns.size(), 1);
  petsc::Owned<Mat, MatDestroy> matrix;
  check(MatCreateSeqAIJWithArrays(PETSC_COMM_SELF, graph.count(), graph.count(), offsets.data(), columns.data(),
                                  ones.data(), matrix.out()));
  check(MatSetOption(matrix.get(), MAT_STRUCTURALLY_SYMMETRIC, PETSC_TRUE));
  petsc::Owned<IS, ISDestroy> rows, same;
  check(MatGetOrdering(matrix.get(), method, rows.out(), same.out()));
  const PetscInt* indices = nullptr;
  check(ISGetIndices(rows.get(), &indices));
  std::vector<int> order(indices, indices + graph.count());
  check(ISRestoreIndices(rows.get(), &indices));
  return order;
}

#if defined(SCOTCH_VERSION) && SCOTCH_VERSION >= 7

std::optional<std::vector<int>> dissection_order(const Lists& graph) {
  if (SCOTCH_numSizeof() != sizeof(SCOTCH_Num)) return std::nullopt;  // PETSc has brought another build of it
  std::vector<SCOTCH_Num> offsets{0}, neighbours, order(graph.count());
  for (int vertex = 0; vertex < graph.count(); ++vertex) {
    for (const int other : graph[vertex])
      if (other != vertex) neighbours.push_back(other);
    offsets.push_back(static_cast<SCOTCH_Num>(neighbours.size()));
  }

  // Multilevel separators, and minimum fill in the leaves. Scotch's default merges small fronts, which at a higher
  // degree are large enough already: it makes a quarter more entries.
  const char* method =
      "n{sep=/(vert>200)?m{vert=100,low=h{pass=10},asc=f{bal=0.2}};,ole=f{cmin=0,cmax=100000,frat=0.0},ose=s}";
  SCOTCH_Context context;
  SCOTCH_Graph plain, bound;
  SCOTCH_Strat strategy;
  SCOTCH_contextInit(&context);
  SCOTCH_graphInit(&plain);
  SCOTCH_graphInit(&bound);
  SCOTCH_stratInit(&strategy);
  // One thread and random numbers of its own give the same order every time, as a restart needs.
  bool is_done = SCOTCH_contextRandomClone(&context) == 0 && SCOTCH_contextThreadSpawn(&context, 1, nullptr) == 0;
  if (is_done) SCOTCH_contextRandomSeed(&context, 1);
  is_done = is_done &&
            SCOTCH_graphBuild(&plain, 0, graph.count(), offsets.data(), nullptr, nullptr, nullptr, offsets.back(),
                              neighbours.data(), nullptr) == 0 &&
            SCOTCH_contextBindGraph(&context, &plain, &bound) == 0 && SCOTCH_stratGraphOrder(&strategy, method) == 0 &&
            SCOTCH_graphOrder(&bound, &strategy, nullptr, order.data(), nullptr, nullptr, nullptr) == 0;
  SCOTCH_stratExit(&strategy);
  SCOTCH_graphExit(&bound);
  SCOTCH_graphExit(&plain);
  SCOTCH_contextExit(&context);
  if (!is_done) return std::nullopt;
  return std::vector<int>(order.begin(), order.end());
}

#else

std::optional<std::vector<int>> dissection_order(const Lists& /*graph*/) { return std::nullopt; }

#endif

}  // namespace lobatto::direct
