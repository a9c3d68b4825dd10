#include "model/case/staged_case.h"

#include <fmt/core.h>

#include <utility>

#include "base/text.h"

namespace lobatto {

StagedCase as_only_stage(Case input) {
  StagedCase whole{input.file, input.completed_text, {}};
  whole.stages.push_back({{}, std::move(input)});
  return whole;
}

Error error_in_stage(const std::string& name, const Error& error) {
  if (name.empty()) return error;
  return {error.status(), error.place(), fmt::format("stage {}: {}", in_quotes(name), error.cause()), error.remedy()};
}

}  // namespace lobatto
