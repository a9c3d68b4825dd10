#include "clouds.h"

#include <algorithm>

#include "basis/series.h"

namespace lobatto::test {

Mesh row_of(Shape shape, int cubes) {
  return scrambled_mesh({{cubes, 1, 1}, {shape}}, std::min(3, Communicator::world().size()), 7);
}

HeldPoints cloud_in(const Mesh& mesh, int crowd) {
  const Shape shape = mesh.blocks[0].shape;
  const std::vector<Point>& vertices = reference_cell(shape).vertices;
  const int counts[] = {crowd, 0, 1, 5, 65};
  HeldPoints points;
  for (int cell = 0; cell < mesh.blocks[0].count; ++cell)
    for (int i = 0; i < counts[cell % 5]; ++i) {
      Point reference{};
      cube_of(shape).to_reference(noise_of(3, static_cast<int>(points.size())).data(), reference.data());
      points.push_back({0, cell, cell % 5 == 0 && i < std::ssize(vertices) ? vertices[i] : reference});
    }
  return points;
}

std::vector<double> noise_of(std::size_t count, int seed) {
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = kernels::noise(Index{1000003} * seed + static_cast<Index>(i));
  return values;
}

std::shared_ptr<Dofs> dofs_on(Backend& backend, const Mesh& mesh, int degree, int components) {
  return std::make_shared<Dofs>(backend, std::make_shared<const Space>(make_space(mesh, degree)), components);
}

}  // namespace lobatto::test
