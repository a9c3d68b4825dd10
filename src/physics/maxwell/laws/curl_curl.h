#pragma once

#include <optional>
#include <string>
#include <vector>

#include "basis/nedelec.h"
#include "model/forms/cell_groups.h"

namespace lobatto {

struct CurlCurlMaterial {
  Expression reaction;                                    ///< c
  std::optional<Expression> permeability = std::nullopt;  ///< set in all materials, or in none for a mass matrix
};

/// The integral of scale (curl v . curl u / mu + c v . u) over a mesh, for edge elements of any degree. All degrees
/// share the cell data. The mesh and `material_of` must outlive this object and its parts.
class CurlCurl {
 public:
  /// `material_of` is [block][cell]. With `store_all`, all cells store their factors at every point. Collective.
  CurlCurl(std::string name, Backend& backend, const Mesh& mesh, const std::vector<CurlCurlMaterial>& materials,
           const std::vector<std::vector<int>>& material_of, double scale, bool store_all = false);

  /// Uses `points` quadrature points along a direction, or fewer where they give the same integrals.
  Form form(const std::shared_ptr<Dofs>& dofs, int points) const;

  /// The fewest points that integrate an affine cell exactly.
  int exact_points(Shape shape, int degree) const { return degree + (slots_.values && !is_tensor(shape) ? 2 : 1); }

 private:
  std::string name_;
  double scale_;
  EdgeSlots slots_;
  std::vector<CellGroup> groups_;
};

/// The integral of scale J . v over a patch whose expressions are the components of J.
SubOperator edge_load_part(const Patch& patch, const Dofs& dofs, const Rule& rule, double scale);

/// Gives a sub-operator the law of kernels/laws/curl_curl.h for its cells.
void set_curl_curl_law(SubOperator& part, GeometryClass geometry, EdgeSlots slots);

}  // namespace lobatto
