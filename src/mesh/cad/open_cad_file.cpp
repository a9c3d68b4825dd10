#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "base/file_contents.h"
#include "base/log.h"
#include "base/suggest.h"
#include "base/wording.h"
#include "mesh/cad/model.h"
#include "mesh/cad/sewing.h"
#include "mesh/cad/step_file.h"
#include "mesh/geometry/vectors.h"

namespace lobatto::cad {
namespace {

using Entities = std::vector<GeometryEntity>;

/// Gmsh goes by the extension, and knows it only in some spellings. So it gets a link with a plain name.
std::string link_for_import(const GmshProcess& gmsh, Format format) {
  const std::string name = format == Format::step ? "part.step" : format == Format::iges ? "part.iges" : "part.brep";
  std::filesystem::create_symlink(std::filesystem::absolute(gmsh.geometry()), gmsh.folder() / name);
  return fmt::format("SetFactory(\"OpenCASCADE\");\nMerge \"{}\";\n", name);
}

/// Gmsh's own message does not say why it cannot read a file.
void import_shapes(GmshProcess& gmsh, const std::string& command, Format format) {
  const GmshProcess::Reply reply = gmsh.attempt(command);
  if (!reply.error) return;
  throw input_error({gmsh.geometry().string()},
                    fmt::format("this is not a whole {} file; {}",
                                format == Format::step   ? "STEP"
                                : format == Format::iges ? "IGES"
                                                         : "BREP",
                                reply.error->cause()),
                    "If it is cut off, copy it again. If not, export it again, as plain text and not compressed.");
}

bool lies_flat(GmshProcess& gmsh) {
  return gmsh.evaluate({"(General.MaxZ - General.MinZ) / General.BoundingBoxSize"}).front() < 1e-6;
}

void drop_loose_faces(GmshProcess& gmsh, const Body& body) {
  std::vector<int> loose;
  std::ranges::set_difference(numbers_of_list(gmsh, "Surface{:}"), body.numbers[2], std::back_inserter(loose));
  if (loose.empty()) return;
  log::notice(fmt::format("{}: only the solids are meshed, and not the {} beside them", gmsh.geometry().string(),
                          counted(std::ssize(loose), "loose face")));
  gmsh.run(fmt::format("Recursive Delete {{ Surface{{{}}}; }}\n", script_list(loose)));
}

bool holds_vertices(const GeometryEntity& face, const StepFile::Face& written, double millimetres) {
  const double margin = 1e-3 * length_of(difference(face.upper, face.lower));
  return std::ranges::all_of(written.vertices, [&](const Point& vertex) {
    for (int axis = 0; axis < 3; ++axis)
      if (const double at = millimetres * vertex[axis];
          at < face.lower[axis] - margin || at > face.upper[axis] + margin)
        return false;
    return true;
  });
}

/// Gmsh reads only the names of an assembly's parts. It numbers faces and bodies in the file's order, unless it has had
/// to mend or to place them; so the names are used only if every face is where the file has it.
void name_from_step(const StepFile& file, double millimetres, Entities& solids, Entities& faces) {
  const std::vector<StepFile::Solid> written = file.solids();
  std::vector<const StepFile::Face*> written_faces;
  for (const StepFile::Solid& solid : written)
    for (const StepFile::Face& face : solid.faces) written_faces.push_back(&face);
  if (written.size() != solids.size() || written_faces.size() != faces.size()) return;
  for (std::size_t i = 0; i < faces.size(); ++i)
    if (!holds_vertices(faces[i], *written_faces[i], millimetres)) return;
  for (std::size_t i = 0; i < solids.size(); ++i) add_name(solids[i], written[i].name);
  for (std::size_t i = 0; i < faces.size(); ++i) add_name(faces[i], written_faces[i]->name);
}

bool is_same_entity(const GeometryEntity& a, const GeometryEntity& b) {
  constexpr double tolerance = 1e-6;
  return std::abs(a.measure - b.measure) <= tolerance * a.measure &&
         length_of(difference(a.centre, b.centre)) <= tolerance * length_of(difference(a.upper, a.lower));
}

/// Gluing numbers the entities anew, and cuts some. A name that would cover only a part of what it meant is dropped.
void carry_names(const Entities& before, Entities& after, std::set<std::string>& lost) {
  for (GeometryEntity& entity : after) entity.names.clear();
  for (const GeometryEntity& old : before) {
    if (old.names.empty()) continue;
    const auto same = std::ranges::find_if(after, [&](const GeometryEntity& now) { return is_same_entity(old, now); });
    if (same == after.end())
      lost.insert(old.names.begin(), old.names.end());
    else
      for (const std::string& name : old.names) add_name(*same, name);
  }
  for (GeometryEntity& entity : after)
    std::erase_if(entity.names, [&](const std::string& name) { return lost.contains(name); });
}

double total_measure(const Entities& entities) {
  double total = 0;
  for (const GeometryEntity& entity : entities) total += entity.measure;
  return total;
}

/// [dimension]. Solids and faces are measured and named; the rest only if they are to be listed.
std::array<Entities, 4> survey_body(GmshProcess& gmsh, const Body& body, bool is_listed) {
  std::array<Entities, 4> entities;
  for (int of = 0; of <= body.dimension; ++of) {
    const bool is_needed = is_listed || of >= std::min(body.dimension, 2);
    entities.at(of) = survey(gmsh, of, body.numbers.at(of), is_needed ? Detail::all : Detail::none);
  }
  return entities;
}

void glue(GmshProcess& gmsh, Body& body, std::array<Entities, 4>& entities, bool is_listed) {
  const int dimension = body.dimension;
  const std::string file = gmsh.geometry().string();
  if (const auto reply =
          gmsh.attempt(fmt::format("BooleanFragments{{ {}{{:}}; Delete; }}{{}}\n", gmsh_word(dimension)));
      reply.error)
    throw input_error({file}, "its parts cannot be glued; " + reply.error->cause(),
                      "Unite them in your CAD program. Or set `mesh.seams: apart`, and tie them with `contacts`.");
  body = body_of(gmsh);
  const std::array<Entities, 4> before = std::exchange(entities, survey_body(gmsh, body, is_listed));
  std::set<std::string> lost;
  for (int of = 0; of <= dimension; ++of) carry_names(before.at(of), entities.at(of), lost);
  if (!lost.empty())
    log::notice(fmt::format("{}: gluing has cut what these names stood for, so use the numbers of the pieces: {}", file,
                            listed({lost.begin(), lost.end()})));
}

void tell_of_overlap(const std::string& file, int dimension, bool is_sewn) {
  if (is_sewn)
    throw input_error({file}, "it has only faces, and some enclose others, so a cavity cannot be told from a solid",
                      "Export the part as solids, to STEP.");
  log::notice(fmt::format("{0}: some {1}s overlap, and each overlap has become a {1} of its own", file,
                          entity_word(dimension)));
}

}  // namespace

Model open_cad_file(GmshProcess& gmsh, const MeshSource& source, Format format) {
  const std::string import_command = link_for_import(gmsh, format);
  import_shapes(gmsh, import_command, format);
  Model model{body_of(gmsh)};
  std::optional<double> sewn_scaling;
  if (model.body.dimension == 2 && !lies_flat(gmsh)) {
    sewn_scaling = sew_faces(gmsh, import_command);
    if (!sewn_scaling)
      log::notice(source.file.string() + ": its faces enclose no solid, so they are meshed as a surface");
    model.body = body_of(gmsh);
  }
  if (model.body.dimension == 3) drop_loose_faces(gmsh, model.body);

  std::array<Entities, 4> entities = survey_body(gmsh, model.body, source.is_only_inspected);
  // Gmsh converts both formats to millimetres.
  if (format == Format::step) {
    const StepFile file(contents_of(source.file));
    model.unit = file.unit().value_or(unit_of_length(1));
    name_from_step(file, model.unit->millimetres, entities[3], entities[2]);
  } else if (format == Format::iges) {
    model.unit = unit_of_iges(contents_of(source.file)).value_or(unit_of_length(1));
  }
  model.to_file_units = 1 / (sewn_scaling.value_or(1) * (model.unit ? model.unit->millimetres : 1));
  if (entities.at(model.body.dimension).size() > 1 && source.seams != Seams::apart) {
    const double apart = total_measure(entities.at(model.body.dimension));
    glue(gmsh, model.body, entities, source.is_only_inspected);
    if (total_measure(entities.at(model.body.dimension)) < (1 - 1e-5) * apart)
      tell_of_overlap(source.file.string(), model.body.dimension, sewn_scaling.has_value());
  }

  model.measure = total_measure(entities.at(model.body.dimension));
  for (int of = model.body.dimension; of >= 0; --of)
    model.entities.insert(model.entities.end(), entities.at(of).begin(), entities.at(of).end());
  add_groups(gmsh, model.entities);
  gmsh.run(fmt::format(R"(Mesh.ScalingFactor = {};
Mesh.MeshSizeFromCurvature = -1;
Mesh.MeshSizeFromPoints = 0;
Mesh.MeshSizeMax = General.BoundingBoxSize / 10;)",
                       model.to_file_units));
  return model;
}

}  // namespace lobatto::cad
