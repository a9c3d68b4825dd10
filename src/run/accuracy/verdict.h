// What a run says of its errors.
#pragma once

#include <optional>
#include <string>

#include "estimate/answer.h"

namespace lobatto {

/// "1.25 +- 0.03".
std::string text_of(const Answer& answer);

/// What the user can do about the largest part of an answer's error, with its place if it has one. Collective.
std::string remedy_for(const Answer& answer, const Mesh& mesh);

/// Whether an answer has no correct digit.
bool lacks_correct_digit(Summary& summary, const Case& input);

/// Tells of the answers that are singular, that have no estimate, or that are far from accurate. If one has no correct
/// digit at a degree that the run has chosen, it makes the status `inaccurate`, and returns the failure. Collective.
std::optional<Error> judge_answers(Summary& summary, const Case& input, const Mesh& mesh);

}  // namespace lobatto
