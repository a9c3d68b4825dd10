#include "base/log.h"
#include "commands.h"
#include "problem/case/case.h"

namespace lobatto {

ExitStatus schema_command(const SchemaOptions& options) {
  std::string text = options.markdown ? case_reference() : case_json_schema();
  if (text.ends_with('\n')) text.pop_back();
  log::info(text);
  return ExitStatus::done;
}

}  // namespace lobatto
