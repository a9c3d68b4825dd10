#include "cluster/study/study.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/file_contents.h"
#include "base/suggest.h"
#include "cluster/study/points.h"
#include "io/output_file.h"
#include "results/restart/input_files.h"
#include "run/stage/degree.h"

namespace lobatto {
namespace {

constexpr const char* state_name = "study.json";
constexpr const char* another_folder = "Name another folder with --output, or remove this one.";

void remove_implied_keys(YAML::Node record, const KeyRule& rule) {
  for (const KeyRule& part : rule.parts) {
    const YAML::Node value = std::as_const(record)[part.key];
    if (!value) continue;
    if (part.kind == KeyRule::Kind::record) remove_implied_keys(value, part);
    if (!part.implied_text.empty() && value.Scalar() == part.implied_text) record.remove(part.key);
  }
}

/// Version 0.1.0 wrote some values into every completed case, where now they are only implied.
std::string without_former_defaults(const StagedCase& input, bool without_preconditioner) {
  YAML::Node root = YAML::Load(input.completed_text);
  if (without_preconditioner) root["solver"].remove("preconditioner");
  remove_implied_keys(root, input.stages.front().input.study.schema->keys);
  return YAML::Dump(root);
}

PreconditionerKind preconditioner_of(const StagedCase& input) {
  return input.stages.front().input.solver.preconditioner;
}

/// A study goes on with the default that it began with, so that its points can be compared.
bool keeps_multigrid(const ScalingStudy& earlier, const StagedCase& input) {
  return !earlier.knows_auto && preconditioner_of(input) == PreconditionerKind::automatic;
}

/// Whether `input` is the case of a study that another version began, and so completed with other defaults.
bool is_stored_case(const ScalingStudy& earlier, const StagedCase& input) {
  const std::filesystem::path file = earlier.folder / ScalingStudy::case_name;
  try {
    StagedCase stored = read_staged_case(file, {}, Communicator::self());
    const bool is_default =
        keeps_multigrid(earlier, input) && preconditioner_of(stored) == PreconditionerKind::multigrid;
    if (without_former_defaults(stored, is_default) != without_former_defaults(input, is_default)) return false;
    stored.completed_text = contents_of(file);
    return fingerprint_of(stored) == earlier.fingerprint;
  } catch (const Error&) {
    return false;
  }
}

/// Why the points of one cannot stand beside those of the other; empty if they can.
std::string difference(const ScalingStudy& earlier, const ScalingStudy& study, const StagedCase& input) {
  if (earlier.weak != study.weak) return earlier.weak ? "a weak one" : "a strong one";
  if (earlier.fingerprint != study.fingerprint && !is_stored_case(earlier, input))
    return "one of another case, mesh, point file or --set";
  if (earlier.backend != study.backend) return "one with --backend " + earlier.backend;
  if (earlier.petsc_options != study.petsc_options) return "one with other options for PETSc";
  if (earlier.base_ranks != study.base_ranks) return fmt::format("one whose --ranks start at {}", earlier.base_ranks);
  return {};
}

void refuse_users_files(const ScalingStudy& study) {
  std::vector files{study.folder / ScalingStudy::case_name, study.folder / ScalingStudy::table_name,
                    study.folder / ScalingStudy::page_name};
  for (const int count : study.ranks) files.push_back(study.point_folder(count));
  for (const std::filesystem::path& file : files)
    if (std::filesystem::exists(file))
      throw input_error({file}, "the study would overwrite this, which no study has made", another_folder);
}

}  // namespace

StagedCase read_case_of_study(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  const CaseSource source = read_case_source(file, Communicator::world());
  CaseDocument document = parse_case(source, overrides);
  Value& root = document.root;
  const auto stop_adapting = [](Value& keys) {
    std::erase_if(keys.children, [](const Value& key) { return lower_case(key.key) == "accuracy"; });
  };
  stop_adapting(root);
  if (Value* stages = root.find("stages")) std::ranges::for_each(stages->children, stop_adapting);
  if (root.kind == Value::Kind::map && root.find("degree") == nullptr)
    root.children.push_back(parse_document(fmt::format("degree: {}", first_degree), root.place)["degree"]);
  return complete_staged_case(std::move(document), source);
}

std::optional<ScalingStudy> read_study(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / state_name;
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return std::nullopt;
  try {
    const auto state = nlohmann::json::parse(contents_of(file));
    if (const int format = state.at("format"); format != ScalingStudy::format)
      throw input_error({file},
                        fmt::format("the study has format {}, and this lobatto reads {}", format, ScalingStudy::format),
                        "Use the version that began it, or begin again in another folder.");
    return ScalingStudy{std::filesystem::canonical(folder),
                        state.at("title"),
                        state.at("weak"),
                        state.at("backend"),
                        state.at("petsc_options"),
                        state.at("fingerprint"),
                        state.at("base_ranks"),
                        state.at("ranks"),
                        state.at("repeats"),
                        state.value("knows_auto", false)};
  } catch (const nlohmann::json::exception&) {
    throw input_error({file}, "this is damaged, or not the state of a study", another_folder);
  }
}

void begin_study(ScalingStudy& study, const StagedCase& input) {
  study.fingerprint = fingerprint_of(input);
  if (const std::optional<ScalingStudy> earlier = read_study(study.folder)) {
    if (const std::string kind = difference(*earlier, study, input); !kind.empty())
      throw input_error({}, fmt::format("'{}' holds another study: {}", study.folder.string(), kind), another_folder);
    for (const int count : earlier->ranks)
      if (!std::filesystem::exists(study.point_folder(count) / ScalingStudy::failure_name) ||
          is_finished(study, count, 1))
        study.ranks.push_back(count);
    study.knows_auto = !keeps_multigrid(*earlier, input);
    if (!study.knows_auto) study.fingerprint = earlier->fingerprint;
  } else {
    refuse_users_files(study);
  }
  std::sort(study.ranks.begin(), study.ranks.end());
  study.ranks.erase(std::unique(study.ranks.begin(), study.ranks.end()), study.ranks.end());
  const nlohmann::json state{{"format", ScalingStudy::format},
                             {"title", study.title},
                             {"weak", study.weak},
                             {"backend", study.backend},
                             {"petsc_options", study.petsc_options},
                             {"fingerprint", study.fingerprint},
                             {"base_ranks", study.base_ranks},
                             {"ranks", study.ranks},
                             {"repeats", study.repeats},
                             {"knows_auto", study.knows_auto}};
  replace_file(study.folder / state_name, state.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  const std::filesystem::path copy = study.folder / ScalingStudy::case_name;
  if (std::error_code absent; study.knows_auto && !std::filesystem::equivalent(copy, input.file, absent))
    replace_file(copy, input.completed_text);
}

MeshSource weak_mesh(MeshSource mesh, int dimension, int base_ranks, int ranks) {
  const int doublings = static_cast<int>(std::bit_width(static_cast<unsigned>(ranks / base_ranks))) - 1;
  if (!mesh.box) {
    mesh.refine += doublings / dimension;
    return mesh;
  }
  for (int step = 0; step < doublings; ++step) {
    int& cells = mesh.box->cells[step % dimension];
    if (cells > std::numeric_limits<int>::max() / 2)
      throw input_error(mesh.place, fmt::format("on {} ranks, a side of the box would have over 2^31 cells", ranks),
                        "Start from a smaller box, or use mesh.refine.");
    cells *= 2;
  }
  return mesh;
}

}  // namespace lobatto
