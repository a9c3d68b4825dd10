// From a validated document to a Case, with the checks that span several keys.
#include "problem/case/case.h"

#include <fmt/core.h>

#include <utility>

#include "base/log.h"
#include "base/suggest.h"
#include "problem/case/case_text.h"
#include "problem/case/entries.h"
#include "problem/case/overrides.h"
#include "problem/case/parameters.h"
#include "problem/case/validation.h"

namespace lobatto {
namespace {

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
  if (const Value* periodic = mesh.find("periodic")) source.periodic = periodic->is_true();
  if (const Value* seams = mesh.find("seams")) source.seams = seams->text == "join" ? Seams::join : Seams::apart;
  return source;
}

SolverSettings solver_of(const Value& value) {
  SolverSettings solver;
  solver.rtol = value["rtol"].number();
  solver.max_iterations = value["max_iterations"].integer();
  solver.krylov = chosen<KrylovMethod>(
      value["krylov"].text, {{"cg", KrylovMethod::cg}, {"gmres", KrylovMethod::gmres}, {"petsc", KrylovMethod::petsc}});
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

std::vector<double> numbers_of(const Value* list) {
  std::vector<double> numbers;
  for (const Expression& entry : expressions_of(list)) numbers.push_back(entry({}));
  return numbers;
}

std::optional<double> optional_number(const Value& record, std::string_view key) {
  const Value* value = record.find(key);
  return value != nullptr ? std::optional(value->number()) : std::nullopt;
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
                                              {"reaction", ReportKind::reaction},
                                              {"moment", ReportKind::moment},
                                              {"energy", ReportKind::energy}});
  report.at = numbers_of(value.find(report.kind == ReportKind::moment ? "about" : "at"));
  if (report.kind < ReportKind::heat_flow) {
    report.field = {what.text, what.place};
    report.groups = names_of(value.find("groups"));
  } else if (report.kind != ReportKind::energy || lower_case(what.text) != "all") {
    report.groups = names_of(&what);
  }
  return report;
}

OutputSettings output_of(const Value& value) {
  OutputSettings output{names_of(&value["fields"]), value["matrix"].is_true()};
  output.every = static_cast<int>(optional_number(value, "every").value_or(1));
  for (const Value& entry : value["samples"].children)
    output.samples.push_back({entry.key, point_source_of(entry), numbers_of(entry.find("from")),
                              numbers_of(entry.find("to")),
                              static_cast<int>(optional_number(entry, "count").value_or(0))});
  return output;
}

TimeSettings time_of(const Value& value) {
  return {value.place,
          value["end"].number(),
          optional_number(value, "step"),
          optional_number(value, "tolerance"),
          optional_number(value, "max_step"),
          optional_expression(value, "initial"),
          numbers_of(&value["stops"])};
}

void read_model(const Value& root, Case& result) {
  if (const Value* plane = root.find("plane"))
    result.plane = {plane->text == "stress" ? Plane::stress : Plane::strain, plane->place};
  result.stefan_boltzmann = optional_number(root, "stefan_boltzmann").value_or(0);
  result.absolute_zero = optional_number(root, "absolute_zero");
  result.materials_place = root["materials"].place;
  for (const Value& entry : root["materials"].children) result.materials.push_back(material_of(entry, result.physics));
  result.boundaries_place = root["boundaries"].place;
  for (const Value& entry : root["boundaries"].children) result.boundaries.push_back(boundary_of(entry));
  if (const Value* points = root.find("points"))
    for (const Value& entry : points->children) result.points.push_back(points_of(entry));
}

void read_analysis(const Value& root, Case& result) {
  if (result.analysis == Analysis::transient) result.time = time_of(root["time"]);
  if (result.analysis == Analysis::modal)
    result.mode_count = {root["modes"]["count"].integer(), root["modes"]["count"].place};
  else
    result.exact = expressions_of(root.find("exact"));
  if (result.analysis == Analysis::fit) {
    const Value& fit = root["fit"];
    result.fit = {point_source_of(fit), {fit["column"].text, fit["column"].place}, fit["smoothing"].number()};
  }
  if (const Value* checkpoint = root.find("checkpoint")) {
    if (const Value* every = checkpoint->find("every")) result.checkpoint.every = every->integer();
    result.checkpoint.minutes = optional_number(*checkpoint, "minutes");
  }
}

void note_coordinates(const Value& value, Case& result) {
  for (const kernels::Variable axis : {kernels::variable_x, kernels::variable_y, kernels::variable_z})
    if (value.meaning && !result.first_with_coordinate.at(axis) && value.meaning->depends_on(axis))
      result.first_with_coordinate.at(axis) = value.meaning;
  for (const Value& child : value.children) note_coordinates(child, result);
}

Case case_of(const Value& root) {
  Case result;
  note_coordinates(root, result);
  result.physics = chosen<Physics>(root["physics"].text, {{"heat", Physics::heat},
                                                          {"elasticity", Physics::elasticity},
                                                          {"hyperelasticity", Physics::hyperelasticity},
                                                          {"maxwell", Physics::maxwell}});
  result.analysis = chosen<Analysis>(root["analysis"].text, {{"steady", Analysis::steady},
                                                             {"transient", Analysis::transient},
                                                             {"modal", Analysis::modal},
                                                             {"fit", Analysis::fit}});
  result.physics_place = root["physics"].place;
  result.mesh = mesh_of(root["mesh"]);
  result.degree = {root["degree"].integer(), root["degree"].place};
  result.quadrature = {root["quadrature"].integer(), root["quadrature"].place};
  if (result.analysis != Analysis::fit) read_model(root, result);
  read_analysis(root, result);
  result.solver = solver_of(root["solver"]);
  result.solver_place = root["solver"].place;
  result.first_guess = optional_expression(root["solver"], "initial");
  result.load_steps = static_cast<int>(optional_number(root["solver"], "load_steps").value_or(1));
  for (const Value& entry : root["report"].children) result.reports.push_back(report_of(entry));
  result.output = output_of(root["output"]);
  return result;
}

void make_paths_absolute(Value& value, const KeyRule& rule, const std::filesystem::path& folder) {
  if (rule.key == "file") value.text = (folder / value.text).string();
  if (!rule.is_map() && rule.kind != KeyRule::Kind::list) return;
  for (Value& child : value.children)
    make_paths_absolute(child, rule.kind == KeyRule::Kind::record ? *rule.member(child.key) : rule.parts.front(),
                        folder);
}

/// Release 0.1.0 wrote every default into the case.yaml of its results, `absolute_zero: 0` among them. Without
/// radiation that meant nothing, and the temperatures may well be in Celsius.
void drop_released_defaults(Value& root) {
  const Value* mesh = root.find("mesh");
  const Value* boundaries = root.find("boundaries");
  if (!root.find("format") || !root.find("stefan_boltzmann") || !mesh || !mesh->find("periodic") || !boundaries) return;
  const auto radiates = [](const Value& entry) { return entry.find("radiation") != nullptr; };
  if (std::none_of(boundaries->children.begin(), boundaries->children.end(), radiates))
    std::erase_if(root.children, [](const Value& value) { return value.key == "absolute_zero" && value.text == "0"; });
}

Case interpret(const std::string& text, const std::string& file, const std::filesystem::path& folder,
               const std::vector<std::string>& overrides) {
  const Place first_line{file, 1};
  Value root = parse_document(text, first_line);
  if (root.kind == Value::Kind::nothing && overrides.empty())
    throw input_error(first_line, "the case file is empty", "A case needs at least `mesh:` and `materials:`.");
  root.place = first_line;
  drop_released_defaults(root);
  const std::set<std::string> written = parameter_names(root);
  for (const std::string& assignment : overrides) apply_override(root, case_schema(), assignment);
  Parameters parameters = validate(root, case_schema());
  make_paths_absolute(root, case_schema(), folder);

  Case result = case_of(root);
  result.file = file;
  result.parameters = std::move(parameters);
  result.completed_text = document_text(root);
  check_unused_overrides(root, written);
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
