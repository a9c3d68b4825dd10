// A coupled case is taken apart into a case for each of its physics.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/repeated_linear.h"
#include "model/physics.h"

namespace lobatto {

/// What T and t stand for in the parts that follow heat. Those are steady cases, which are solved again and again.
struct LeadingFields {
  std::shared_ptr<GivenField> temperature = std::make_shared<GivenField>(GivenField{"T"});
  std::shared_ptr<GivenField> time = std::make_shared<GivenField>(GivenField{"t"});
};

struct CoupledPart {
  Case input;
  LinearChanges changes{};  ///< what depends on T or t
  bool uses_temperature = false;
  std::vector<Expression> of_time{};  ///< what depends on t, and how its heat does
};

/// Throws an Error for keys whose meaning in a coupled case would be a guess.
void refuse_what_is_unclear(const Case& whole);

/// The part of one physics. Throws an Error for what that physics cannot have as a part.
CoupledPart part_of(const Case& whole, const Physics& physics, const LeadingFields& fields);

}  // namespace lobatto
