#include <fmt/core.h>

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

/// The lowest dimension whose entities get groups; above the body's if none do. Once there are physical groups, Gmsh
/// saves only the cells that are in one.
int lowest_without_groups(GmshProcess& gmsh, int dimension) {
  const auto has_groups = [&](int of) {
    return !numbers_of_list(gmsh, fmt::format("Physical {}{{:}}", gmsh_word(of))).empty();
  };
  if (has_groups(dimension)) return dimension + 1;
  for (int lower = 0; lower < dimension; ++lower)
    if (has_groups(lower)) return dimension;
  return 0;
}

}  // namespace

Model open_script(GmshProcess& gmsh, const MeshSource& source, const Meshing& meshing) {
  const std::string text = contents_of(source.file);
  if (text.starts_with("\xEF\xBB\xBF") || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw input_error({source.file.string(), 1}, "the script starts with a byte-order mark, which Gmsh cannot read",
                      "Save it as UTF-8 without one.");
  // These come first, since the script may mesh the geometry itself. An order that is still 0 was not set.
  const std::string size = meshing.size ? fmt::format("Mesh.MeshSizeMax = {};\n", *meshing.size) : "";
  pass_on_warnings(gmsh, gmsh.run(fmt::format("{}Mesh.MeshSizeFromCurvature = {};\nMesh.ElementOrder = 0;\n"
                                              "Include StrCat(lobatto_file);\nSyncModel;\n",
                                              size, cells_around_circle)));
  Model model{body_of(gmsh)};
  const std::vector<double> settings = gmsh.evaluate({"Mesh.ElementOrder", "Mesh.NbNodes", "Mesh.ScalingFactor"});
  model.is_meshed = settings[1] > 0;
  model.own_order = model.is_meshed ? order_commanded_by(text) : 0;
  if (model.own_order == 0) model.own_order = static_cast<int>(settings[0]);
  model.to_file_units = settings[2];

  const int dimension = model.body.dimension, lowest = lowest_without_groups(gmsh, dimension);
  for (int of = dimension; of >= lowest; --of) {
    const std::vector<int>& numbers = model.body.numbers.at(of);
    if (source.is_only_inspected && lowest == 0)
      for (GeometryEntity& entity : survey(gmsh, of, numbers, false)) model.entities.push_back(std::move(entity));
    else
      for (const int number : numbers) model.entities.push_back({of, number});
  }
  add_groups(gmsh, model.entities);
  if (lowest > 0) model.entities.clear();
  if (lowest > dimension && dimension > 0)
    model.body.numbers.at(dimension) =
        numbers_of_list(gmsh, fmt::format("Physical {0}{{Physical {0}{{:}}}}", gmsh_word(dimension)));
  return model;
}

}  // namespace lobatto::cad
