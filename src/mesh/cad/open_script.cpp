#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/file_contents.h"
#include "base/log.h"
#include "mesh/cad/model.h"

namespace lobatto::cad {
namespace {

void pass_on_warnings(const GmshProcess& gmsh, const GmshProcess::Reply& reply) {
  constexpr int most = 3;
  int count = 0;
  for (const std::string& line : reply.log)
    if (const auto warning = gmsh.message_in(line, "Warning"); warning && warning->first.line > 0 && ++count <= most)
      log::notice(fmt::format("{}:{}: Gmsh says: {}", warning->first.file, warning->first.line, warning->second));
}

/// Once there are physical groups, Gmsh saves only the cells that are in one.
void complete_groups(GmshProcess& gmsh, Model& model, bool is_listed) {
  const int dimension = model.body.dimension;
  std::vector<int>& bodies = model.body.numbers.at(dimension);
  int last_own_tag = 0;
  for (int of = dimension; of >= 0; --of) {
    const std::string own_groups = fmt::format("Physical {}{{:}}", gmsh_word(of));
    const std::vector<int> tags = numbers_of_list(gmsh, own_groups);
    if (tags.empty()) continue;
    if (of == dimension) {
      bodies = numbers_of_list(gmsh, fmt::format("Physical {}{{{}}}", gmsh_word(of), own_groups));
      return;
    }
    last_own_tag = std::max(last_own_tag, tags.back());
  }
  std::vector<GeometryEntity> entities;
  for (int of = dimension; of >= (last_own_tag > 0 ? dimension : 0); --of)
    for (GeometryEntity& entity : survey(gmsh, of, model.body.numbers.at(of), is_listed ? Detail::box : Detail::none))
      entities.push_back(std::move(entity));
  add_groups(gmsh, entities, last_own_tag);
  if (last_own_tag == 0) model.entities = std::move(entities);
}

}  // namespace

Model open_script(GmshProcess& gmsh, const MeshSource& source, const Meshing& meshing) {
  const std::string text = contents_of(source.file);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw input_error({source.file.string(), 1}, "the script is in UTF-16, which Gmsh cannot read",
                      "Save it as UTF-8.");
  // The first two values show afterwards whether the script has set its own. It may also mesh the geometry itself.
  std::string script = "Mesh.MeshSizeFromCurvature = -1;\nMesh.ElementOrder = 0;\n";
  if (meshing.size) script += fmt::format("Mesh.MeshSizeMax = {};\n", *meshing.size);
  pass_on_warnings(gmsh, gmsh.run(script + "Include StrCat(lobatto_file);\nSyncModel;\n"));
  Model model{body_of(gmsh)};
  const std::vector<double> settings = gmsh.evaluate({"Mesh.ElementOrder", "Mesh.NbNodes", "Mesh.ScalingFactor"});
  model.is_meshed = settings[1] > 0;
  model.own_order = model.is_meshed ? order_commanded_by(text) : 0;
  if (model.own_order == 0) model.own_order = static_cast<int>(settings[0]);
  model.to_file_units = settings[2];
  complete_groups(gmsh, model, source.is_only_inspected);
  return model;
}

}  // namespace lobatto::cad
