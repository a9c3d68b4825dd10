#include "model/earlier/earlier_run.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "base/file_contents.h"
#include "base/suggest.h"
#include "base/text.h"
#include "io/csv.h"
#include "io/folder/layout.h"

namespace lobatto {
namespace {

namespace fs = std::filesystem;

/// Calls `visit` with each entry, whether or not it has an effect.
template <class Node, class Visit>
void for_each_from(Node& value, const Visit& visit) {
  if (value.meaning && value.find("from") != nullptr) return visit(value);
  for (Node& child : value.children) for_each_from(child, visit);
}

/// What a converged run's summary tells of its field files.
struct FinishedRun {
  fs::path folder;
  std::vector<std::string> stages{};
  bool has_steps = false, has_modes = false, is_axisymmetric = false;
};

FinishedRun finished_run_in(const fs::path& folder, const Place& place) {
  const std::string name = fmt::format("'{}'", folder.string());
  if (std::error_code absent; !fs::is_directory(folder, absent))
    throw input_error(place, fmt::format("there is no folder {}", name),
                      "Give the output folder of an earlier run, relative to this case file, and run that case first.");
  try {
    if (std::error_code absent; !fs::is_regular_file(folder / layout::summary, absent))
      throw input_error(place, fmt::format("{} has no {}, so it holds no finished run", name, layout::summary),
                        "Give the output folder of an earlier run, and let that run finish first.");
    const auto summary = nlohmann::json::parse(contents_of(folder / layout::summary));
    if (summary.contains("sweep"))
      throw input_error(place, fmt::format("{} holds a sweep, which has many results", name),
                        "Give the folder of one of its points.");
    if (const std::string status = summary.at("status"); status != "converged")
      throw input_error(place, fmt::format("the run in {} has no result: its status is {}", name, in_quotes(status)),
                        summary.contains("stages")
                            ? "Finish that run first, or give the folder of a stage that has converged."
                            : "Let that case converge first.");
    FinishedRun run{.folder = folder,
                    .has_steps = summary.at("solver").at("steps") > 0,
                    .has_modes = !summary.at("eigenvalues").empty() || !summary.at("frequencies").empty(),
                    .is_axisymmetric = summary.at("mesh").value("axisymmetric", false)};
    if (summary.contains("stages"))
      for (const auto& stage : summary["stages"]) run.stages.push_back(stage.at("name"));
    return run;
  } catch (const nlohmann::json::exception&) {
    throw input_error(place, fmt::format("the {} in {} is damaged, or is not lobatto's", layout::summary, name),
                      "Run the earlier case again.");
  }
}

/// Appends the scalars that the run's last field files have, with their names.
void add_scalars_of(const FinishedRun& run, const Place& place, std::vector<std::string>& names,
                    std::vector<FieldOfRun>& fields) {
  const fs::path listed = run.folder / (run.has_steps ? "solution.pvd" : "solution.pvtu");
  if (std::error_code absent; !fs::exists(listed, absent))
    throw input_error(place, fmt::format("the run in '{}' has no field files", run.folder.string()),
                      "Name the field in that case's `output.fields`, and run it again; or give the folder of the "
                      "stage that wrote it.");
  const fs::path index_file = run.has_steps ? vtk::last_frame(listed) : listed;
  const vtk::FileIndex index = vtk::read_index(index_file);
  for (const vtk::ArrayInfo& array : index.fields) {
    const auto add = [&](const char* suffix, const vtk::Scalar& scalar, bool has_direction) {
      names.push_back(array.name + suffix);
      fields.push_back({index_file, index, array, scalar, has_direction, run.is_axisymmetric});
    };
    const bool is_component = array.name.find_last_not_of("xyz") == array.name.rfind('_');
    for (int i = 0; i < array.components; ++i)
      add(
          array.components == 1 ? "" : component_suffix(i, array.components),
          [i](std::span<const double> all) { return all[i]; }, array.components > 1 || is_component);
    if (array.components == 3)
      add(
          "_magnitude", [](std::span<const double> all) { return std::hypot(all[0], all[1], all[2]); }, false);
  }
}

}  // namespace

std::vector<const Value*> entries_from_runs(const Value& value) {
  std::vector<const Value*> entries;
  for_each_from(value, [&](const Value& entry) {
    if (!entry.expression().given_fields().empty()) entries.push_back(&entry);
  });
  return entries;
}

void resolve_earlier_runs(Value& document, const fs::path& folder) {
  for_each_from(document, [&](Value& entry) {
    Value& from = *entry.find("from");
    from.text = (folder / from.text).string();
  });
  for (const Value* entry : entries_from_runs(document)) find_field_of_run(*entry);
}

FieldOfRun find_field_of_run(const Value& entry) {
  const Place& place = entry["from"].place;
  const Value& wanted = entry["field"];
  const FinishedRun whole = finished_run_in(entry["from"].text, place);
  std::vector<std::string> names;
  std::vector<FieldOfRun> fields;
  for (std::size_t left = std::max<std::size_t>(whole.stages.size(), 1); left-- > 0;) {
    const FinishedRun run = whole.stages.empty() ? whole : finished_run_in(whole.folder / whole.stages[left], place);
    if (run.has_modes) continue;
    add_scalars_of(run, place, names, fields);
    if (const auto found = std::ranges::find(names, wanted.text); found != names.end())
      return fields[found - names.begin()];
  }
  if (names.empty())
    throw input_error(
        place,
        fmt::format("the run in '{}' found modes, which have no size, or a harmonic response", whole.folder.string()),
        "Give the folder of a steady or transient run.");
  if (std::ranges::any_of(fields, [&](const FieldOfRun& field) { return field.array.name == wanted.text; }))
    throw input_error(wanted.place,
                      fmt::format("{} has components, and an expression is one number", in_quotes(wanted.text)),
                      fmt::format("Name one of these: {}.", listed(names)));
  throw input_error(wanted.place,
                    fmt::format("the run in '{}' wrote no field {}", whole.folder.string(), in_quotes(wanted.text)),
                    fmt::format("{}It has: {}. For another, add that to its `output.fields`, and run it again.",
                                did_you_mean(wanted.text, names), listed(names)));
}

std::vector<fs::path> files_of_run(const Value& entry) {
  FieldOfRun field = find_field_of_run(entry);
  field.index.files.push_back(field.index_file);
  return field.index.files;
}

}  // namespace lobatto
