#pragma once

#include <memory>
#include <string>
#include <vector>

#include "input/rule_words.h"
#include "model/case/case.h"

namespace lobatto {

class Model;

/// The keys that a physics adds to each record of a case. Each member is a record of them.
struct PhysicsKeys {
  KeyRule top_level = schema::record({});
  KeyRule solver = schema::record({});
  KeyRule material = schema::record({});
  KeyRule boundary = schema::record({});  ///< each is a condition, unless it goes only with another
  KeyRule point = schema::record({});     ///< with none, the physics has no `points`
  /// Each is a kind of report that takes groups, unless it goes only with another. The model's Observables give them.
  KeyRule report = schema::record({});
};

/// All that the rest of lobatto knows of a physics. run/registry.cpp lists them. A member with no default must be
/// given, or the build warns.
struct Physics {
  std::string name;
  std::vector<Analysis> analyses;
  PhysicsKeys keys;
  std::vector<std::string> fields;          ///< as on a 3D mesh, each followed by its components
  std::vector<std::string> default_fields;  ///< those written unless the case says otherwise

  /// Checks the case against the mesh. Both must outlive the model. Collective; so are its errors.
  std::unique_ptr<Model> (*bind)(const Case& input, const Mesh& mesh);

  /// Throws an Error for what the keys' rules cannot tell, before the mesh is read.
  void (*check)(const Case& input) = nullptr;

  /// Brings a case that an earlier release has stored up to date. The document is not validated yet.
  void (*upgrade)(Value& document) = nullptr;

  bool solves_temperature = false;  ///< its expressions may use T
  bool has_load_steps = false;      ///< its steady analysis applies the loads in steps
  /// It has no equation of its own, so a case chooses it by `analysis: NAME` and leaves `physics` at its default.
  bool is_chosen_by_analysis = false;
};

/// For Physics::bind: a Model whose constructor takes the same arguments.
template <class BoundModel>
std::unique_ptr<Model> bind_as(const Case& input, const Mesh& mesh) {
  return std::make_unique<BoundModel>(input, mesh);
}

/// The lists one after another, for Physics::fields.
inline std::vector<std::string> field_list(std::initializer_list<std::vector<std::string>> lists) {
  std::vector<std::string> names;
  for (const std::vector<std::string>& list : lists) names.insert(names.end(), list.begin(), list.end());
  return names;
}

/// The names that add_with_components gives a vector field.
inline std::vector<std::string> vector_field_names(const std::string& name) {
  return {name, name + "_x", name + "_y", name + "_z", name + "_magnitude"};
}

/// The report `energy`, which integrates Observables::energy_density. `meaning` is such as "The strain energy".
inline KeyRule energy_report_key(const std::string& meaning) {
  return schema::groups().as("energy", meaning + ", over these groups or over `all`.");
}

}  // namespace lobatto
