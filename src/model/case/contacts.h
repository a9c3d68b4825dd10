// The top-level key `contacts`.
#pragma once

#include <optional>
#include <vector>

#include "model/case/case.h"

namespace lobatto {

/// The expressions of the rigid shapes may use t, and have as many entries as the case gives.
struct RigidPlane {
  VectorExpression through;
  VectorExpression normal;  ///< points at the body; of any length
};

struct RigidSphere {
  VectorExpression centre;
  Expression radius;
};

/// An entry of `contacts`. It has exactly one of `with`, `plane` and `sphere`; a tied one has `with`.
struct ContactEntry : GroupEntry {
  GroupNames with{};
  std::optional<RigidPlane> plane{};
  std::optional<RigidSphere> sphere{};
  Located<double> friction{};
  bool is_tied = false;
  std::optional<Expression> resistance{};
};

/// Throws an Error for an entry whose keys do not go together.
std::vector<ContactEntry> contacts_of(const Case& input);

/// Whether the case has an entry that is not tied.
bool has_sliding_contact(const Case& input);

}  // namespace lobatto
