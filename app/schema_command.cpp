#include <cstdio>

#include "base/communicator.h"
#include "commands.h"
#include "problem/case/case.h"

namespace lobatto {

ExitStatus schema_command(const SchemaOptions& options) {
  const Communicator world = Communicator::world();
  world.together([&] {
    if (!world.is_root()) return;
    const std::string text = options.markdown ? case_reference() : case_json_schema();
    if (std::fputs(text.c_str(), stdout) == EOF || std::fflush(stdout) == EOF)
      throw resource_error("cannot write to the standard output", "Check that the disk has room.");
  });
  return ExitStatus::done;
}

}  // namespace lobatto
