#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/background.h"
#include "io/vtk/point_values.h"
#include "io/vtk/shared_file.h"

namespace lobatto::vtk {

/// Writes NAME.pvtu, and the files of shared_file.h, as Lagrange cells of the space's degree or of the geometry's
/// order, whichever is higher. Points are numbered, and arrays compressed and written, while the caller goes on.
///
/// The calls for one set of files are prepare(), begin(), add() for all fields in their order, and finish(). All are
/// collective, and throw on every rank. Files that are not finished are removed.
class FieldWriter {
 public:
  /// `positions` gives x, y and z. `materials` is [block][cell], from 0, and must outlive this.
  FieldWriter(Sampler positions, std::span<const std::vector<int>> materials, std::vector<ArrayInfo> fields);

  /// Numbers the points, unless the space and the regions are those of the last call. That drops files that are begun.
  /// `regions` is as for PiecePoints.
  void prepare(const std::shared_ptr<const Space>& space, std::vector<std::vector<int>> regions);

  /// Writes the mesh, unless files of this name are begun already.
  void begin(const std::filesystem::path& folder, const std::string& name);

  /// Evaluates the next `count` fields, whose components the sampler gives side by side. Unless they are continuous,
  /// they are averaged where cells of one region meet, and keep their jumps between regions.
  void add(std::size_t count, const Sampler& sampler, bool are_continuous);

  /// Whether finish() would not have to wait.
  bool is_written() const;

  /// On rank 0, returns the names of the files.
  std::vector<std::string> finish();

 private:
  const Communicator& communicator() const { return space_->mesh->communicator; }
  void drop_files();

  Sampler positions_;
  std::span<const std::vector<int>> materials_;
  std::vector<ArrayInfo> arrays_;

  std::shared_ptr<const Space> space_, richer_;
  std::vector<std::vector<int>> regions_;
  std::optional<PiecePoints> points_;
  std::shared_future<void> numbered_;

  std::filesystem::path index_file_;
  std::optional<SharedFile> file_;
  std::size_t next_array_ = 0;
  Background background_;  // last, so that it ends before what its jobs use
};

}  // namespace lobatto::vtk
