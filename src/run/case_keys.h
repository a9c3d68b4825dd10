// The keys of a case file: those that all physics share, with each physics' own among them.
#pragma once

#include <string>
#include <vector>

#include "model/physics.h"

namespace lobatto::schema {

KeyRule case_keys();

KeyRule report_keys();
KeyRule output_keys();

/// One record of all that the registry's physics add to a record of the case, each key marked with its physics.
KeyRule keys_of_physics(KeyRule PhysicsKeys::*which);

/// One record with the keys of all these, in their order.
KeyRule joined(std::initializer_list<KeyRule> records);

/// The record's keys that can stand alone, each once.
std::vector<std::string> independent_keys(const KeyRule& record);

/// `transient`, and each physics that has load steps.
std::vector<std::string> users_of_steps();

}  // namespace lobatto::schema
