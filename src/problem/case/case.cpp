// From a validated document to a Case, with the checks that span several keys.
#include "problem/case/case.h"

#include <fmt/core.h>

#include <initializer_list>
#include <stdexcept>
#include <utility>

#include "base/log.h"
#include "base/suggest.h"
#include "problem/case/case_text.h"
#include "problem/case/overrides.h"
#include "problem/case/parameters.h"
#include "problem/case/validation.h"

namespace lobatto {
namespace {

template <class T>
T chosen(std::string_view choice, std::initializer_list<std::pair<std::string_view, T>> meanings) {
  for (const auto& [name, meaning] : meanings)
    if (name == choice) return meaning;
  throw std::logic_error(fmt::format("the choice {} has no meaning", choice));
}

std::optional<Expression> optional_expression(const Value& record, std::string_view key) {
  const Value* value = record.find(key);
  return value != nullptr ? std::optional(value->expression()) : std::nullopt;
}

/// One name or a list of them; none if the key is absent.
std::vector<Located<std::string>> names_of(const Value* value) {
  if (value == nullptr) return {};
  if (value->kind == Value::Kind::scalar) return {{value->text, value->place}};
  std::vector<Located<std::string>> names;
  for (const Value& entry : value->children) names.push_back({entry.text, entry.place});
  return names;
}

void read_corner(const Value& corner, std::size_t dimension, Point& point) {
  if (corner.children.size() != dimension)
    throw input_error(corner.place,
                      fmt::format("mesh.box.{} has {} coordinates, but cells makes the box {}D", corner.key,
                                  corner.children.size(), dimension),
                      "Give one for each entry of cells. A decimal comma would split a number in two.");
  for (std::size_t axis = 0; axis < dimension; ++axis) point.at(axis) = corner.children[axis].number();
}

Box box_of(const Value& value) {
  Box box;
  for (const Value& count : value["cells"].children) box.cells.push_back(count.integer());
  read_corner(value["lower"], box.cells.size(), box.lower);
  read_corner(value["upper"], box.cells.size(), box.upper);
  box.shape = chosen<Shape>(value["shape"].text, {{"line", Shape::line},
                                                  {"quad", Shape::quadrilateral},
                                                  {"tri", Shape::triangle},
                                                  {"hex", Shape::hexahedron},
                                                  {"tet", Shape::tetrahedron}});
  box.kershaw = value["kershaw"].number();
  box.warp = value["warp"].number();
  return box;
}

MeshSource mesh_of(const Value& mesh) {
  MeshSource source;
  if (const Value* box = mesh.find("box")) {
    source.place = box->place;
    source.box = box_of(*box);
  } else {
    source.place = mesh["file"].place;
    source.file = mesh["file"].text;
  }
  source.scale = mesh["scale"].number();
  source.refine = mesh["refine"].integer();
  source.periodic = mesh["periodic"].is_true();
  return source;
}

void read_conductivity_matrix(const std::vector<Value>& rows, std::vector<Expression>& entries) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<Value>& row = rows[i].children;
    if (row.size() != rows.size())
      throw input_error(rows[i].place,
                        fmt::format("conductivity has {} rows, but a row of {} entries", rows.size(), row.size()),
                        "Make the matrix square.");
    if (row[i].expression().is_constant() && row[i].number() <= 0)
      throw input_error(row[i].place, fmt::format("conductivity has {} on its diagonal", row[i].number()),
                        "Make the matrix positive definite.");
    for (const Value& entry : row) entries.push_back(entry.expression());
  }
}

MaterialEntry material_of(const Value& value) {
  MaterialEntry material;
  material.place = value.place;
  material.groups = names_of(value.find("groups"));
  const Value& conductivity = value["conductivity"];
  if (conductivity.kind == Value::Kind::scalar) {
    material.conductivity = {conductivity.expression()};
  } else if (conductivity.children.front().kind == Value::Kind::scalar) {
    material.conductivity_rank = 1;
    for (const Value& entry : conductivity.children) material.conductivity.push_back(entry.expression());
  } else {
    material.conductivity_rank = 2;
    read_conductivity_matrix(conductivity.children, material.conductivity);
  }
  material.source = optional_expression(value, "source").value_or(Expression(0, value.place, "source"));
  material.power = optional_expression(value, "power");
  material.reaction = value["reaction"].expression();
  return material;
}

BoundaryEntry boundary_of(const Value& value) {
  BoundaryEntry boundary;
  boundary.place = value.place;
  boundary.groups = names_of(&value["groups"]);
  boundary.temperature = optional_expression(value, "temperature");
  boundary.heat_flux = optional_expression(value, "heat_flux");
  boundary.power = optional_expression(value, "power");
  if (const Value* convection = value.find("convection"))
    boundary.convection = {(*convection)["coefficient"].expression(), (*convection)["ambient"].expression()};
  return boundary;
}

SolverSettings solver_of(const Value& value) {
  SolverSettings solver;
  solver.rtol = value["rtol"].number();
  solver.max_iterations = value["max_iterations"].integer();
  solver.krylov =
      chosen<KrylovMethod>(value["krylov"].text, {{"cg", KrylovMethod::cg}, {"petsc", KrylovMethod::petsc}});
  solver.preconditioner =
      chosen<PreconditionerKind>(value["preconditioner"].text, {{"multigrid", PreconditionerKind::multigrid},
                                                                {"jacobi", PreconditionerKind::jacobi},
                                                                {"amg", PreconditionerKind::amg},
                                                                {"none", PreconditionerKind::none}});
  solver.smoother = chosen<SmootherKind>(
      value["smoother"].text,
      {{"auto", SmootherKind::automatic}, {"jacobi", SmootherKind::jacobi}, {"schwarz", SmootherKind::schwarz}});
  solver.mixed_precision = value["precision"].text == "mixed";
  solver.deterministic = value["deterministic"].is_true();
  return solver;
}

ReportEntry report_of(const Value& value) {
  const Value& what = value.children.front();  // the schema puts the kinds before their options
  ReportEntry report;
  report.place = value.place;
  report.name = value.key;
  report.kind = chosen<ReportKind>(what.key, {{"probe", ReportKind::probe},
                                              {"max", ReportKind::max},
                                              {"min", ReportKind::min},
                                              {"mean", ReportKind::mean},
                                              {"integral", ReportKind::integral},
                                              {"heat_flow", ReportKind::heat_flow},
                                              {"energy", ReportKind::energy}});
  if (report.kind == ReportKind::heat_flow || report.kind == ReportKind::energy) {
    if (report.kind == ReportKind::heat_flow || lower_case(what.text) != "all") report.groups = names_of(&what);
    return report;
  }
  report.field = {what.text, what.place};
  report.groups = names_of(value.find("groups"));
  if (const Value* at = value.find("at"))
    for (const Value& coordinate : at->children) report.at.push_back(coordinate.number());
  return report;
}

void check_quadrature(const Located<int>& quadrature, int degree) {
  const std::string remedy = fmt::format("Give {} or more, or leave quadrature out.", degree + 1);
  if (quadrature.value < degree)
    throw input_error(quadrature.place,
                      fmt::format("quadrature {} is too few points for degree {}: the operator would be singular",
                                  quadrature.value, degree),
                      remedy);
  if (quadrature.value == degree)
    log::notice(
        fmt::format("quadrature {0} under-integrates degree {0}, so the solution may oscillate. {1}", degree, remedy));
}

Case case_of(const Value& root) {
  Case result;
  result.mesh = mesh_of(root["mesh"]);
  result.degree = {root["degree"].integer(), root["degree"].place};
  result.quadrature = {root["quadrature"].integer(), root["quadrature"].place};
  check_quadrature(result.quadrature, result.degree.value);
  result.materials_place = root["materials"].place;
  for (const Value& entry : root["materials"].children) result.materials.push_back(material_of(entry));
  result.boundaries_place = root["boundaries"].place;
  for (const Value& entry : root["boundaries"].children) result.boundaries.push_back(boundary_of(entry));
  result.exact = optional_expression(root, "exact");
  result.solver = solver_of(root["solver"]);
  result.solver_place = root["solver"].place;
  for (const Value& entry : root["report"].children) result.reports.push_back(report_of(entry));
  result.output = {names_of(&root["output"]["fields"]), root["output"]["matrix"].is_true()};
  return result;
}

void make_mesh_path_absolute(Value& root, const std::filesystem::path& folder) {
  if (Value* file = root.find("mesh")->find("file")) file->text = (folder / file->text).string();
}

Case interpret(const std::string& text, const std::string& file, const std::filesystem::path& folder,
               const std::vector<std::string>& overrides) {
  const Place first_line{file, 1};
  Value root = parse_document(text, first_line);
  if (root.kind == Value::Kind::nothing && overrides.empty())
    throw input_error(first_line, "the case file is empty", "A case needs at least `mesh:` and `materials:`.");
  root.place = first_line;
  for (const std::string& assignment : overrides) apply_override(root, case_schema(), assignment);
  Parameters parameters = validate(root, case_schema());
  make_mesh_path_absolute(root, folder);

  Case result = case_of(root);
  result.file = file;
  result.parameters = std::move(parameters);
  result.completed_text = document_text(root);
  announce_unused_overrides(root);
  return result;
}

}  // namespace

Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
               const Communicator& communicator) {
  std::string text, folder;
  communicator.together([&] {
    if (!communicator.is_root()) return;
    text = read_case_text(file);
    folder = std::filesystem::canonical(std::filesystem::absolute(file).parent_path()).string();
  });
  communicator.broadcast(text);
  communicator.broadcast(folder);
  Case result;
  communicator.together([&] { result = interpret(text, file.string(), folder, overrides); });
  return result;
}

}  // namespace lobatto
