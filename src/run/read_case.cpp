#include "run/read_case.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/log.h"
#include "base/suggest.h"
#include "input/case_text.h"
#include "input/overrides.h"
#include "input/parameters.h"
#include "input/record_keys.h"
#include "input/unloading.h"
#include "input/validation.h"
#include "input/values.h"
#include "model/case/point_source.h"
#include "model/case/spectral.h"
#include "model/earlier/earlier_run.h"
#include "run/case_meshing.h"
#include "run/case_schema.h"
#include "run/read_stages.h"
#include "run/registry.h"
#include "run/stage/degree.h"
#include "run/stage/earlier_fields.h"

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
      chosen<PreconditionerKind>(value["preconditioner"].text, {{"auto", PreconditionerKind::automatic},
                                                                {"multigrid", PreconditionerKind::multigrid},
                                                                {"direct", PreconditionerKind::direct},
                                                                {"jacobi", PreconditionerKind::jacobi},
                                                                {"amg", PreconditionerKind::amg},
                                                                {"none", PreconditionerKind::none}});
  solver.smoother = chosen<SmootherKind>(value["smoother"].text, {{"auto", SmootherKind::automatic},
                                                                  {"jacobi", SmootherKind::jacobi},
                                                                  {"schwarz", SmootherKind::schwarz},
                                                                  {"lines", SmootherKind::lines}});
  solver.mixed_precision = value["precision"].text == "mixed";
  solver.deterministic = value["deterministic"].is_true();
  return solver;
}

ReportKind report_kind_of(const std::string& key) {
  constexpr std::array shared{std::pair{"probe", ReportKind::probe},       std::pair{"max", ReportKind::max},
                              std::pair{"min", ReportKind::min},           std::pair{"mean", ReportKind::mean},
                              std::pair{"integral", ReportKind::integral}, std::pair{"energy", ReportKind::energy},
                              std::pair{"value", ReportKind::value}};
  for (const auto& [name, kind] : shared)
    if (key == name) return kind;
  return ReportKind::of_physics;
}

ReportEntry report_of(const Value& value) {
  const Value& what = value.children.front();  // the schema puts the kinds before their options
  ReportEntry report{value.place, value.key, report_kind_of(what.key), {}, {}, numbers_of(value.find("at")), value};
  if (report.kind == ReportKind::of_physics) {
    report.groups = names_of(&what);
  } else if (report.kind == ReportKind::energy) {
    if (lower_case(what.text) != "all") report.groups = names_of(&what);
  } else if (report.kind != ReportKind::value) {
    report.field = {what.text, what.place};
    report.groups = names_of(value.find("groups"));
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
  const Value* initial = value.find("initial");
  return {value.place,
          value["end"].number(),
          optional_number(value, "step"),
          optional_number(value, "tolerance"),
          optional_number(value, "max_step"),
          initial != nullptr ? initial->meaning : std::nullopt,
          numbers_of(&value["stops"])};
}

void read_places_of_entries(const Value& root, Case& result) {
  const auto place_of = [&](const char* key) { return root.find(key) ? root[key].place : root.place; };
  result.materials_place = place_of("materials");
  result.boundaries_place = place_of("boundaries");
  if (!result.study.schema->keys.member("boundaries")->is_used(result.study)) return;
  for (const Value& entry : root["boundaries"].children)
    for (const Located<std::string>& name : names_of(&entry["groups"])) result.boundary_groups.push_back(name);
}

void read_analysis(const Value& root, Case& result) {
  if (result.study.has_time) result.time = time_of(root["time"]);
  if (finds_modes(result.analysis)) {
    result.mode_count = {root["modes"]["count"].integer(), root["modes"]["count"].place};
    if (result.solver.krylov != KrylovMethod::cg)
      throw input_error(result.solver_place,
                        result.analysis == Analysis::modal
                            ? "a modal analysis iterates by LOBPCG, so solver.krylov has no use"
                            : "a buckling analysis has an iteration of its own, so solver.krylov has no use",
                        "Remove it.");
  } else if (result.analysis != Analysis::harmonic) {
    result.exact = expressions_of(root.find("exact"));
    for (const Expression& component : result.exact)
      if (!component.given_fields().empty())
        throw input_error(component.place(), "exact cannot use a computed field, since its gradient is needed",
                          "Give a formula, or compare reports.");
  }
  const auto has_load_steps = result.physics->has_load_steps;
  result.has_steps = result.study.has_time ||
                     (result.analysis == Analysis::steady && has_load_steps != nullptr && has_load_steps(root));
  result.load_steps = static_cast<int>(optional_number(root["solver"], "load_steps").value_or(1));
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

/// Calls `visit` with each value at or below this one whose key is `file`.
template <class Node, class Visit>
void for_each_file(Node& value, const KeyRule& rule, const Study& study, const Visit& visit) {
  if (rule.key == "file") visit(value);
  if (!rule.is_map() && rule.kind != KeyRule::Kind::list) return;
  for (Node& child : value.children)
    for_each_file(child, rule.kind == KeyRule::Kind::record ? *rule.member(child.key, study) : rule.parts.front(),
                  study, visit);
}

/// Lists the point files in a fixed order, since a scaling study stores a digest of them: those of `points`, those of
/// `output`, then any others.
void list_point_files(const Value& root, Case& result) {
  std::vector<const Value*> sections;
  for (const Value& section : root.children)
    if (section.key != "mesh") sections.push_back(&section);
  std::stable_partition(sections.begin(), sections.end(),
                        [](const Value* section) { return section->key == "points" || section->key == "output"; });
  for (const Value* section : sections)
    if (const KeyRule& rule = *result.study.schema->keys.member(section->key, result.study); rule.is_used(result.study))
      for_each_file(*section, rule, result.study, [&](const Value& file) {
        result.point_files.push_back({file.text, file.place});
      });
}

AccuracySettings accuracy_of(const Value& root) {
  AccuracySettings settings{root.place, optional_number(root, "accuracy"), optional_number(root, "max_dofs")};
  if (settings.wanted) settings.place = root["accuracy"].place;
  if (const Value* how = root.find("estimate")) {
    settings.estimation = how->text == "quick"      ? Estimation::quick
                          : how->text == "thorough" ? Estimation::thorough
                          : how->text == "none"     ? Estimation::none
                                                    : Estimation::automatic;
    if (settings.wanted && settings.estimation == Estimation::none)
      throw input_error(how->place, "`accuracy` needs the estimates of the errors", "Remove `estimate: none`.");
  }
  settings.chooses_degree = root.find("degree") == nullptr && settings.estimation != Estimation::none;
  return settings;
}

/// The default tolerance gives way to a finer accuracy. The completed case spells the default out, so it is known by
/// its text.
void tighten_for_accuracy(const Value& solver, Case& result) {
  const std::string& usual = result.study.schema->keys.member("solver")->member("rtol")->default_text;
  if (!result.accuracy.wanted || solver["rtol"].text != usual) return;
  result.solver.rtol = std::min(result.solver.rtol, *result.accuracy.wanted / 100);
  // A value at a point draws tiny cells to itself, and a gradient there magnifies the error of the solver.
  const bool has_point_value =
      result.has_report(ReportKind::probe) || result.has_report(ReportKind::max) || result.has_report(ReportKind::min);
  if (has_point_value && result.analysis == Analysis::steady && !result.has_steps)
    result.solver.rtol = std::min(result.solver.rtol, std::max(*result.accuracy.wanted / 1e5, 1e-11));
}

Case case_of(const Value& root, const Study& study) {
  Case result;
  result.study = study;
  result.physics = &physics_of(study);
  result.physics_place = root["physics"].place;
  result.analysis = analysis_of(study);
  result.mesh = mesh_of(root["mesh"]);
  if (const Value* plane = root.find("plane"); plane && plane->text == "axisymmetric")
    result.mesh.axisymmetric = plane->place;
  const Value* degree = root.find("degree");
  result.degree = {degree != nullptr ? degree->integer() : first_degree,
                   degree != nullptr ? degree->place : root.place};
  result.accuracy = accuracy_of(root);
  plan_meshing(root["mesh"], result);
  result.quadrature = {root["quadrature"].integer(), root["quadrature"].place};
  result.solver = solver_of(root["solver"]);
  result.solver_place = root["solver"].place;
  read_places_of_entries(root, result);
  read_analysis(root, result);
  for (const Value& entry : root["report"].children) result.reports.push_back(report_of(entry));
  tighten_for_accuracy(root["solver"], result);
  result.output = output_of(root["output"]);
  list_point_files(root, result);
  note_coordinates(root, result);
  return result;
}

void ignore_loads(Value& root, const Study& study) {
  if (const std::vector<std::string> keys = remove_loads(root, study); !keys.empty())
    log::notice("modes do not depend on loads or fixed values, so these count as 0: " + listed(keys));
}

}  // namespace

CaseDocument parse_case(const CaseSource& source, std::vector<std::string> overrides) {
  const Place first_line{source.file, 1};
  Value root = parse_document(source.text, first_line);
  if (root.kind == Value::Kind::nothing && overrides.empty())
    throw input_error(first_line, "the case file is empty", "A case needs at least `mesh:` and `materials:`.");
  root.place = first_line;
  for (const Physics& physics : all_physics())
    if (physics.upgrade != nullptr) physics.upgrade(root);

  const Schema& schema = case_schema();
  std::set<std::string> written = parameter_names(root);
  // A stage may copy a key of the top level in order to change a part of it, so the top level is changed first.
  std::stable_partition(overrides.begin(), overrides.end(),
                        [](const std::string& assignment) { return !lower_case(assignment).starts_with("stages."); });
  for (const std::string& assignment : overrides) apply_override(root, schema, assignment);
  if (root.kind == Value::Kind::map) normalise_keys(root, schema.keys);
  std::erase_if(root.children, [](const Value& member) {
    return member.key == "sweep" && member.kind == Value::Kind::map && member.children.empty();
  });
  return {std::move(root), std::move(written)};
}

StagedCase complete_staged_case(CaseDocument document, const CaseSource& source) {
  auto [root, written] = std::move(document);
  if (root.kind == Value::Kind::map) normalise_keys(root, case_schema().keys);
  if (const Value* sweep = root.find("sweep"))
    throw input_error(sweep->place, "the case has a sweep, and only `lobatto run` takes one",
                      "To use the case without it, add --set sweep=null.");
  if (root.find("stages") != nullptr) return with_shared_meshing(read_stages(std::move(root), source, written));

  Case input = complete_case(std::move(root), source);
  check_unused_overrides(input.document, written);
  return as_only_stage(std::move(input));
}

Case complete_case(Value root, const CaseSource& source, std::span<const CaseStage> earlier, const Value* mesh) {
  const Schema& schema = case_schema();
  // A stand-in is validated, since a stage's own parameters must not reach the mesh.
  if (mesh != nullptr) root.children.push_back(parse_document("mesh: {box: {cells: [1]}}", {})["mesh"]);
  Parameters parameters = validate(root, schema, fields_of_earlier_stages(earlier));
  if (mesh != nullptr) *root.find("mesh") = *mesh;
  const Study study = schema.study_of(root);
  for_each_file(root, schema.keys, study, [&](Value& name) { name.text = (source.folder / name.text).string(); });
  if (!study.has_loads) ignore_loads(root, study);
  resolve_earlier_runs(root, source.folder);

  Case result = case_of(root, study);
  result.file = source.file;
  result.parameters = std::move(parameters);
  result.completed_text = document_text(root);
  result.document = std::move(root);
  if (result.physics->check != nullptr) result.physics->check(result);
  return result;
}

CaseSource read_case_source(const std::filesystem::path& file, const Communicator& communicator) {
  std::string text, folder;
  communicator.together([&] {
    if (!communicator.is_root()) return;
    text = read_case_text(file);
    folder = std::filesystem::canonical(std::filesystem::absolute(file).parent_path()).string();
  });
  communicator.broadcast(text);
  communicator.broadcast(folder);
  return {file.string(), folder, std::move(text)};
}

StagedCase interpret_case(const CaseSource& source, const std::vector<std::string>& overrides,
                          const Communicator& communicator) {
  StagedCase result;
  communicator.together([&] { result = complete_staged_case(parse_case(source, overrides), source); });
  return result;
}

StagedCase read_staged_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                            const Communicator& communicator) {
  return interpret_case(read_case_source(file, communicator), overrides, communicator);
}

Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
               const Communicator& communicator) {
  StagedCase whole = read_staged_case(file, overrides, communicator);
  if (whole.has_stages())
    throw input_error({whole.file}, "the case has stages, and this program takes only one case",
                      "Run it with `lobatto run`, or read it with read_staged_case.");
  return std::move(whole.stages.front().input);
}

}  // namespace lobatto
