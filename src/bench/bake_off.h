#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "bench/point_cloud.h"
#include "bench/solid_benchmark.h"
#include "model/forms/diffusion.h"
#include "operators/form.h"

namespace lobatto {

/// One of CEED's bake-off problems. 1 and 2 are the mass operator, 3 and 4 the Laplacian, and 5 and 6 the Laplacian
/// with collocated quadrature. The even ones have three components. 7 is lobatto's own: curl-curl plus mass, on edge
/// elements.
struct BakeOffSpec {
  int problem = 3;
  int degree = 4;
  double dofs = 1e6;
  Shape shape = Shape::hexahedron;
  bool stored_geometry = false;
  double warp = 0.1;
  PointCloudSpec cloud{};  ///< replaces the quadrature points of problems 1 and 2, and sets the size
  std::string solid{};     ///< the law of a SolidBenchmark, which replaces problem 4
  int solid_points = 0;    ///< along a direction
};

/// The problem on a warped unit cube or square of about the wanted size, built as `lobatto run` builds its operators.
/// All methods are collective.
class BakeOff {
 public:
  BakeOff(const BakeOffSpec& spec, Backend& backend);
  BakeOff(const BakeOff&) = delete;
  BakeOff& operator=(const BakeOff&) = delete;

  const Form& form() const { return form_; }
  /// The number of points in the cloud, over all ranks; 0 without one.
  Index points() const { return cloud_ ? cloud_->points : 0; }

  /// The Laplacian with another number of Gauss points along a direction.
  Form form_with(int points) const { return {form_.trial, form_.test, laplacian_->parts(*form_.test, {points})}; }

  /// Throws unless u . A u is right for a field u whose integrals are known exactly.
  void verify(const std::function<void(const Array<double>&, Array<double>&)>& apply) const;

 private:
  BakeOffSpec spec_;
  Mesh mesh_;
  std::vector<std::vector<int>> material_of_;
  std::optional<Diffusion> laplacian_;
  std::optional<PointCloud> cloud_;
  std::optional<SolidBenchmark> solid_;
  Form form_;
};

}  // namespace lobatto
