// The keys of a case file: those that all physics share, together with each physics' own.
#pragma once

#include <string>
#include <vector>

#include "model/physics.h"

namespace lobatto::schema {

KeyRule case_keys();

KeyRule mesh_keys();
KeyRule contacts_key();
KeyRule report_keys();
KeyRule output_keys();
KeyRule sweep_keys();

/// One record with the keys that all physics add to one part of the case. Each key is marked with its physics.
KeyRule keys_of_physics(KeyRule PhysicsKeys::*which);

/// One record with the keys of all these records, in their order.
KeyRule joined(std::initializer_list<KeyRule> records);

/// The record's keys that are not only_with() another, each once.
std::vector<std::string> independent_keys(const KeyRule& record);

/// The names that have steps, for used_by(): `transient`, and each physics that has load steps.
std::vector<std::string> users_of_steps();

}  // namespace lobatto::schema
