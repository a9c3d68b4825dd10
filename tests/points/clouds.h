// Random points in scrambled meshes.
#pragma once

#include <string>
#include <vector>

#include "operators/point_set.h"
#include "space/scrambled_mesh.h"
#include "support/expectations.h"

namespace lobatto::test {

using HeldPoints = std::vector<PlacedPoints::Held>;

inline constexpr Shape every_shape[] = {Shape::line,        Shape::quadrilateral, Shape::triangle, Shape::hexahedron,
                                        Shape::tetrahedron, Shape::prism,         Shape::pyramid};

/// `cubes` of them in a row, cut into this shape. Of four ranks, one gets no cells.
Mesh row_of(Shape shape, int cubes);

/// Cells have, in turn: `crowd` points, which begin with the cell's vertices; none; one; a few; and 65.
HeldPoints cloud_in(const Mesh& mesh, int crowd);

std::vector<double> noise_of(std::size_t count, int seed);
std::shared_ptr<Dofs> dofs_on(Backend& backend, const Mesh& mesh, int degree, int components);

}  // namespace lobatto::test
