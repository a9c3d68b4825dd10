#include "run/adapt/grading.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "space/shared_spaces.h"

namespace lobatto {
namespace {

/// A cell has a focus if one of its vertices has under the first fraction of the error of another. The vertices with
/// over the second are that focus.
constexpr double clear_contrast = 0.15, like_the_focus = 0.4;

std::span<const double> corners_of(const CarriedField& foci, const Mesh& mesh, int block, int cell) {
  const std::size_t corners = reference_cell(mesh.blocks[block].shape).vertices.size();
  return std::span(foci.values[block]).subspan(cell * corners, corners);
}

/// [vertex]: the geometric mean of the errors of its cells.
std::vector<double> errors_at_vertices(const Space& vertices, const CellNumbers& errors) {
  std::vector<double> logarithms(vertices.count), counts(vertices.count);
  for (std::size_t block = 0; block < errors.size(); ++block) {
    const std::size_t corners = reference_cell(vertices.mesh->blocks[block].shape).vertices.size();
    for (std::size_t cell = 0; cell < errors[block].size(); ++cell) {
      const double logarithm = std::log(std::max(errors[block][cell], 1e-30));
      for (const std::int32_t vertex : std::span(vertices.cell_nodes[block]).subspan(cell * corners, corners)) {
        logarithms[vertex] += logarithm;
        ++counts[vertex];
      }
    }
  }
  combine_shared(vertices, std::span(logarithms), Combine::sum);
  combine_shared(vertices, std::span(counts), Combine::sum);
  for (std::size_t vertex = 0; vertex < counts.size(); ++vertex)
    logarithms[vertex] = std::exp(logarithms[vertex] / counts[vertex]);
  return logarithms;
}

/// Marks the cells that are to be halved more than `done` times, and that touch their focus.
CellTable next_halvings(const Mesh& mesh, const CarriedField& foci, const CarriedField& wanted, int done) {
  CellTable halvings;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
    std::vector<int>& marks = halvings.emplace_back(mesh.blocks[block].count);
    for (int cell = 0; cell < std::ssize(marks); ++cell)
      marks[cell] = wanted.values[block][cell] > done && std::ranges::max(corners_of(foci, mesh, block, cell)) > 0.999;
  }
  return halvings;
}

}  // namespace

CarriedField find_foci(const Mesh& mesh, const CellNumbers& errors) {
  const std::shared_ptr<const Space> vertices = shared_space(mesh, 1);
  const std::vector<double> around = errors_at_vertices(*vertices, errors);
  CarriedField foci{.degree = 1};
  for (std::size_t block = 0; block < errors.size(); ++block) {
    std::vector<double>& values = foci.values.emplace_back();
    for (const std::int32_t vertex : vertices->cell_nodes[block]) values.push_back(around[vertex]);
    const std::size_t count = reference_cell(mesh.blocks[block].shape).vertices.size();
    for (std::size_t first = 0; first < values.size(); first += count) {
      const std::span<double> corners = std::span(values).subspan(first, count);
      const auto [least, most] = std::ranges::minmax(corners);
      for (double& corner : corners) corner = least > clear_contrast * most || corner > like_the_focus * most ? 1 : 0;
    }
  }
  return foci;
}

bool has_focus(const CarriedField& foci, const Mesh& mesh, int block, int cell) {
  return std::ranges::min(corners_of(foci, mesh, block, cell)) == 0;
}

double cells_after(const Mesh& mesh, const GradedMarks& marks) {
  const double children = std::exp2(mesh.dimension);
  double cells = 0;
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) {
      const int halvings = marks.halvings[block][cell];
      cells += has_focus(marks.foci, mesh, block, cell) ? 1 + halvings * (children - 1) : std::pow(children, halvings);
    }
  return mesh.communicator.sum(cells);
}

AdaptedMesh refine_graded(const AdaptedMesh& coarse, GradedMarks marks, std::vector<CarriedField>& fields) {
  int levels = 1;
  CarriedField wanted;
  for (const std::vector<int>& block : marks.halvings) {
    wanted.values.emplace_back(block.begin(), block.end());
    for (const int halvings : block) levels = std::max(levels, halvings);
  }
  levels = coarse.mesh.communicator.max(levels);
  const std::size_t own = fields.size();
  fields.push_back(std::move(marks.foci));
  fields.push_back(std::move(wanted));
  std::optional<AdaptedMesh> fine;
  for (int done = 0; done < levels; ++done) {
    const AdaptedMesh& last = fine ? *fine : coarse;
    fine = refine_marked(last, next_halvings(last.mesh, fields[own], fields[own + 1], done), fields);
  }
  fields.resize(own);
  return std::move(*fine);
}

}  // namespace lobatto
