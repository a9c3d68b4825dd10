#include "results/restart/input_files.h"

#include <fstream>
#include <utility>

#include "backends/jit/disk_cache.h"
#include "mesh/load/load_mesh.h"
#include "model/earlier/earlier_run.h"

namespace lobatto {

std::string digest_with_file(std::string earlier, const std::filesystem::path& file) {
  if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) return earlier;
  std::ifstream stream(file, std::ios::binary);
  for (std::string piece(1 << 20, '\0'); stream.read(piece.data(), std::ssize(piece)).gcount() > 0;)
    earlier = digest(earlier.append(piece, 0, stream.gcount()));
  return earlier;
}

std::string digest_with_run(std::string earlier, const Value& entry) {
  for (const std::filesystem::path& file : files_of_run(entry)) earlier = digest_with_file(std::move(earlier), file);
  return earlier;
}

std::string fingerprint_of(const StagedCase& input) {
  std::string fingerprint = digest(input.completed_text);
  for (const std::filesystem::path& file : mesh_files(input.mesh()))
    fingerprint = digest_with_file(std::move(fingerprint), file);
  for (const CaseStage& stage : input.stages)
    for (const auto& [file, place] : stage.input.point_files)
      fingerprint = digest_with_file(std::move(fingerprint), file);
  for (const CaseStage& stage : input.stages)
    for (const Value* entry : entries_from_runs(stage.input.document))
      fingerprint = digest_with_run(std::move(fingerprint), *entry);
  return fingerprint;
}

}  // namespace lobatto
