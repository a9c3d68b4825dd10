#include "run/case_schema.h"

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>
#include <vector>

#include "input/stage_defaults.h"
#include "run/case_keys.h"
#include "run/registry.h"
#include "run/unsupported_features.h"

namespace lobatto {
namespace {

Study study_for(const Physics& physics, Analysis analysis) {
  std::vector<std::string> parts;
  parts.reserve(physics.parts.size());
  for (const Physics& part : physics.parts) parts.push_back(part.name);
  return {.physics = physics.is_chosen_by_analysis ? all_physics().front().name : physics.name,
          .analysis = name_of(analysis),
          .fields = physics.fields,
          .default_fields = physics.default_fields,
          .has_time = analysis == Analysis::transient || analysis == Analysis::quasistatic,
          .has_temperature =
              (physics.solves_temperature && analysis != Analysis::modal) || physics.has_material_temperature,
          .has_loads = analysis != Analysis::modal,
          .parts = parts};
}

std::vector<Study> all_studies() {
  std::vector<Study> studies;
  for (const Physics& physics : all_physics())
    for (const Analysis analysis : physics.analyses) studies.push_back(study_for(physics, analysis));
  return studies;
}

std::pair<const Physics*, Analysis> find_study(const Study& study) {
  for (const Physics& physics : all_physics())
    for (const Analysis analysis : physics.analyses)
      if (const Study known = study_for(physics, analysis);
          known.physics == study.physics && known.analysis == study.analysis)
        return {&physics, analysis};
  throw std::logic_error("the study is not in the registry");
}

}  // namespace

const Schema& case_schema() {
  static const Schema schema(schema::case_keys(), all_studies(), unsupported_keys(), unsupported_values());
  return schema;
}

std::string case_json_schema() {
  auto schema = nlohmann::ordered_json::parse(json_schema(case_schema()));
  auto& stage_keys = schema["properties"]["stages"]["items"]["properties"];
  for (const KeyRule& part : case_schema().keys.parts)
    if (!is_only_for_top_level(part.key)) stage_keys[part.key]["$ref"] = "#/properties/" + part.key;
  schema["properties"]["sweep"]["additionalProperties"].erase("items");  // a swept value may be of any kind
  return schema.dump(2) + '\n';
}

const Physics& physics_of(const Study& study) { return *find_study(study).first; }

Analysis analysis_of(const Study& study) { return find_study(study).second; }

}  // namespace lobatto
