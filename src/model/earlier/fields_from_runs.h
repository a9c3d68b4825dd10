#pragma once

#include "model/case/case.h"

namespace lobatto {

/// Gives a case's entries `{from: FOLDER, field: NAME}` their values on a mesh, for as long as it lives.
class FieldsFromRuns {
 public:
  /// The mesh must outlive this. Collective, and throws on every rank.
  FieldsFromRuns(const Case& input, const Mesh& mesh);
  FieldsFromRuns(const FieldsFromRuns&) = delete;
  FieldsFromRuns& operator=(const FieldsFromRuns&) = delete;
  ~FieldsFromRuns();

 private:
  GivenFields slots_;
};

}  // namespace lobatto
