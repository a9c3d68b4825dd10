#include "mesh/cad/sewing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/wording.h"
#include "mesh/cad/entities.h"
#include "mesh/geometry/vectors.h"

namespace lobatto::cad {
namespace {

/// A script's sewing closes gaps of 1e-6, whatever the model's size, so the model is given this one. Gmsh's other way
/// to sew, on import, breaks the faces that end in a point, as those in the corners of fillets do.
constexpr double sewing_diagonal = 0.1;

std::vector<int> numbers_of_entities(const std::vector<GeometryEntity>& entities) {
  std::vector<int> numbers(entities.size());
  std::ranges::transform(entities, numbers.begin(), &GeometryEntity::number);
  return numbers;
}

/// Sewing makes copies of the faces, which differ a little from them.
void remove_original_of(const GeometryEntity& copy, std::vector<GeometryEntity>& faces) {
  if (faces.empty()) return;
  faces.erase(std::ranges::min_element(faces, {}, [&](const GeometryEntity& face) {
    return length_of(difference(face.centre, copy.centre)) +
           std::abs(std::sqrt(face.measure) - std::sqrt(copy.measure));
  }));
}

/// The edge at the tip of a cone has one face, but no length.
bool is_closed_shell(GmshProcess& gmsh, const std::vector<int>& faces) {
  const std::vector<int> rim =
      numbers_of_list(gmsh, fmt::format("CombinedBoundary{{ Surface{{{}}}; }}", script_list(faces)));
  return std::ranges::all_of(survey(gmsh, 1, rim, Detail::all),
                             [](const GeometryEntity& edge) { return edge.measure < 1e-5 * sewing_diagonal; });
}

}  // namespace

std::optional<double> sew_faces(GmshProcess& gmsh, const std::string& import_command) {
  const auto import_scaled = [&](double factor) {
    gmsh.run(fmt::format("NewModel;\nGeometry.OCCScaling = {};\n{}", factor, import_command));
  };
  const double scaling = sewing_diagonal / gmsh.evaluate({"General.BoundingBoxSize"}).front();
  import_scaled(scaling);
  const std::vector<int> originals = numbers_of_list(gmsh, "Surface{:}");
  std::int64_t loose_faces = 0;
  int solids = 0;
  // Each round sews one connected set.
  for (std::vector<GeometryEntity> left = survey(gmsh, 2, originals, Detail::all); !left.empty();) {
    const std::string script = fmt::format(
        "lobatto_shell = newsl;\nSurface Loop(lobatto_shell) = {{{}}} Using Sewing;\nVolume({}) = {{lobatto_shell}};\n",
        script_list(numbers_of_entities(left)), solids + 1);
    const bool has_failed = gmsh.attempt(script).error.has_value();
    const std::vector<int> faces =
        has_failed ? std::vector<int>() : numbers_of_list(gmsh, fmt::format("Boundary{{ Volume{{{}}}; }}", ++solids));
    if (faces.empty()) {
      loose_faces += std::ssize(left);
      break;
    }
    for (const GeometryEntity& face : survey(gmsh, 2, faces, Detail::all)) remove_original_of(face, left);
    if (!is_closed_shell(gmsh, faces)) loose_faces += std::ssize(faces);
  }
  if (loose_faces >= std::ssize(originals)) {
    import_scaled(1);
    return std::nullopt;
  }
  // They may be a cavity, or another solid, that could not be sewn.
  if (loose_faces > 0)
    throw input_error(
        {gmsh.geometry().string()},
        fmt::format("some of its faces enclose solids, but there is no place for {}", counted(loose_faces, "other")),
        "Export the part as solids, to STEP; or delete the faces that are no part of it.");
  gmsh.run(fmt::format("Recursive Delete {{ Surface{{{}}}; }}\n", script_list(originals)));
  return scaling;
}

}  // namespace lobatto::cad
