// `{from: FOLDER, field: NAME}`: finding such entries in a case, and their fields in the output folders of earlier
// runs.
#pragma once

#include <filesystem>
#include <vector>

#include "input/values.h"
#include "io/vtk/reader.h"

namespace lobatto {

/// The entries at or below a value of a validated document, but for those that have no effect.
std::vector<const Value*> entries_from_runs(const Value& value);

/// Makes their folders absolute, and checks that each has its field. `folder` is the case file's.
void resolve_earlier_runs(Value& document, const std::filesystem::path& folder);

/// Where an entry's field is stored.
struct FieldOfRun {
  std::filesystem::path index_file;
  vtk::FileIndex index;
  vtk::ArrayInfo array;
  vtk::Scalar scalar;
  bool has_direction = false;  ///< it is a component of a vector or tensor
  bool is_axisymmetric = false;
};

/// That of the last step, and of the last stage that has the field. Throws an input Error unless the run has converged
/// and has written the field. It does not communicate.
FieldOfRun find_field_of_run(const Value& entry);

/// The field files that an entry reads.
std::vector<std::filesystem::path> files_of_run(const Value& entry);

}  // namespace lobatto
