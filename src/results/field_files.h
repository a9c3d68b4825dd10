#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/fields/observables.h"

namespace lobatto {

namespace vtk {
class FieldWriter;
}

/// Writes fields for ParaView, while the run goes on; see vtk::FieldWriter. All methods are collective, and throw on
/// every rank.
class FieldFiles {
 public:
  /// All three must outlive this.
  FieldFiles(const Mesh& mesh, const Observables& observables, std::span<const Field> fields);
  ~FieldFiles();

  /// Optional: starts to number the points for solutions on this space, and then to write the mesh for these files.
  void prepare(const std::shared_ptr<const Space>& space, double time);
  void begin(const std::filesystem::path& folder, const std::string& name);

  /// Evaluates the fields. The files are whole after finish(), which must come before the next call.
  void write(const std::filesystem::path& folder, const std::string& name, const Solution& solution);

  /// Whether finish() would not have to wait.
  bool is_written() const;

  /// On rank 0, returns the names of the files.
  std::vector<std::string> finish();

 private:
  const Observables* observables_;
  std::span<const Field> fields_;
  std::unique_ptr<vtk::FieldWriter> writer_;
  bool has_written_ = false;
};

}  // namespace lobatto
