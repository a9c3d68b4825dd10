#include "mesh/cad/read_geometry.h"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <map>
#include <utility>

#include "base/file_contents.h"
#include "base/phase.h"
#include "base/suggest.h"
#include "base/wording.h"
#include "mesh/cad/mesher.h"
#include "mesh/read/gmsh/reader.h"
#include "mesh/read/slice.h"

namespace lobatto::cad {
namespace {

/// From lines such as "Meshing surface 3 (Cylinder, Frontal-Delaunay)".
void add_kinds(const std::vector<std::string>& log, std::vector<GeometryEntity>& entities) {
  std::map<std::pair<int, int>, std::string> kinds;
  for (const std::string& line : log)
    for (const auto& [dimension, words] : {std::pair{1, std::string("Meshing curve ")}, {2, "Meshing surface "}}) {
      const std::size_t at = line.find(words), open = line.find('(');
      if (at == std::string::npos || open == std::string::npos) continue;
      std::string kind = lower_case(line.substr(open + 1, line.find_first_of(",)", open) - open - 1));
      if (kind.starts_with("bspline") || kind.starts_with("bezier")) kind = "spline";
      if (kind == "surface of revolution") kind = "revolved";
      if (kind != "unknown" && kind != "surface")
        kinds.emplace(std::pair{dimension, static_cast<int>(std::strtol(&line[at + words.size()], nullptr, 10))}, kind);
    }
  for (GeometryEntity& entity : entities) entity.kind = kinds[{entity.dimension, entity.number}];
}

std::vector<GeometryEntity> listed_entities(const Model& model, const CurvedMesh& mesh) {
  std::vector<GeometryEntity> entities = model.entities;
  add_kinds(mesh.log, entities);
  for (GeometryEntity& entity : entities) {
    entity.measure *= std::pow(model.to_file_units, entity.dimension);
    for (Point* point : {&entity.centre, &entity.lower, &entity.upper})
      for (double& coordinate : *point) coordinate *= model.to_file_units;
  }
  return entities;
}

std::string description_of(GmshProcess& gmsh, const Model& model, const MeshSource& source) {
  const auto count = [&](int dimension) {
    const auto number = std::ssize(model.body.numbers.at(dimension));
    return dimension == 0 ? fmt::format("{} vertices", number) : counted(number, entity_word(dimension));
  };
  const std::vector<double> version = gmsh.evaluate({"GMSH_MAJOR_VERSION", "GMSH_MINOR_VERSION", "GMSH_PATCH_VERSION"});
  std::string unit = model.unit ? ", in " + model.unit->name : "";
  if (model.unit && source.scale != 1) unit += " before mesh.scale";
  return fmt::format("{} with {}{}; meshed by Gmsh {:g}.{:g}.{:g}", count(model.body.dimension),
                     count(model.body.dimension - 1), unit, version[0], version[1], version[2]);
}

/// Returns the mesh's file.
std::filesystem::path mesh_with(GmshProcess& gmsh, const MeshSource& source, MeshedGeometry& result) {
  const Format format = format_of(source.file).value();
  const Model model =
      format == Format::geo ? open_script(gmsh, source, *source.meshing) : open_cad_file(gmsh, source, format);
  if (model.body.dimension == 0)
    throw input_error({source.file.string()}, "Gmsh finds no solid, face or edge in this file",
                      format == Format::geo ? "Draw the body in it."
                                            : "If it is cut off, copy it again. If not, export the part again.");
  const CurvedMesh mesh = make_curved_mesh(gmsh, model, source, *source.meshing);
  result = {description_of(gmsh, model, source), mesh.refinements, model.unit ? model.unit->name : "",
            contents_of(mesh.file)};
  if (source.is_only_inspected) result.entities = listed_entities(model, mesh);
  return mesh.file;
}

}  // namespace

FileMesh read_geometry(const MeshSource& source, const Communicator& communicator, const KeepApart& keep_apart) {
  auto result = std::make_shared<MeshedGeometry>();
  std::optional<GmshProcess> gmsh;
  std::filesystem::path file;
  communicator.together([&] {
    const Phase phase("Gmsh");
    if (!communicator.is_root()) return;
    if (open_mesh_file(source, Communicator::self())->text().empty())
      throw input_error({source.file.string()}, "the file is empty", "Save or copy it again.");
    file = mesh_with(gmsh.emplace(source.file, source.place), source, *result);
  });
  communicator.broadcast(result->description);
  communicator.broadcast(result->refinements);
  source.meshing->result = std::move(result);
  return gmsh::read_mesh_of_root(file, source, communicator, keep_apart);
}

}  // namespace lobatto::cad
