// The fields that a stage's expressions take from the stages before it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/case/staged_case.h"
#include "model/model.h"

namespace lobatto {

/// The scalar fields that the expressions of the next stage may name, with no values yet.
GivenFields fields_of_earlier_stages(std::span<const CaseStage> earlier);

/// One of those that a stage does name.
struct EarlierField {
  std::shared_ptr<GivenField> slot;
  std::size_t stage;  ///< the latest that has it
  Place place;        ///< of its first use
};

std::vector<EarlierField> earlier_fields_in(const Case& input, std::span<const CaseStage> earlier);

/// Throws an Error if the mesh has no such field, or if a condition reads it on inner faces where it has two values.
/// `source` is the model of its stage. Collective.
void check_earlier_field(const EarlierField& field, const Model& source, const Case& input, const Mesh& mesh);

}  // namespace lobatto
