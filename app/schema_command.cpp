#include "base/log.h"
#include "commands.h"
#include "run/case_schema.h"

namespace lobatto {

ExitStatus schema_command(const SchemaOptions& options) {
  std::string text = options.markdown ? reference_page(case_schema()) : case_json_schema();
  if (text.ends_with('\n')) text.pop_back();
  log::info(text);
  return ExitStatus::done;
}

}  // namespace lobatto
