#pragma once

#include <memory>
#include <string>
#include <vector>

#include "input/rule_words.h"
#include "model/case/case.h"

namespace lobatto {

class Model;

/// The keys that a physics adds to each part of a case. Each member is a record whose parts are those keys.
struct PhysicsKeys {
  KeyRule top_level = schema::record({});
  KeyRule solver = schema::record({});
  KeyRule time = schema::record({});
  KeyRule material = schema::record({});
  /// Each key is a boundary condition, unless it is only_with() another key.
  KeyRule boundary = schema::record({});
  KeyRule point = schema::record({});  ///< if empty, the physics does not accept `points`
  /// Each key is a kind of report that takes groups, unless it is only_with() another key. The model's Observables
  /// evaluate these reports.
  KeyRule report = schema::record({});
};

/// Everything that the rest of lobatto knows about a physics. run/registry.cpp lists all physics. The compiler warns if
/// a member without a default is left out.
struct Physics {
  std::string name;
  std::vector<Analysis> analyses;
  PhysicsKeys keys;
  std::vector<std::string> fields;          ///< the field names on a 3D mesh, each followed by its components
  std::vector<std::string> default_fields;  ///< the fields that are written unless the case says otherwise

  /// Checks the case against the mesh, and makes the model. The case and the mesh must outlive the model. Collective,
  /// and throws on every rank.
  std::unique_ptr<Model> (*bind)(const Case& input, const Mesh& mesh);

  /// Throws an Error for faults that the keys' rules cannot express. It is called before the mesh is read.
  void (*check)(const Case& input) = nullptr;

  /// Brings a case that an earlier release has stored up to date. The document is not validated yet.
  void (*upgrade)(Value& document) = nullptr;

  bool solves_temperature = false;        ///< its expressions may use T
  bool has_material_temperature = false;  ///< in a material's keys, T stands for that material's `temperature`
  /// Whether the steady analysis of this validated case applies the loads in steps. Null if none does.
  bool (*has_load_steps)(const Value& document) = nullptr;
  /// The physics has no governing equation, so a case selects it by `analysis: NAME` and leaves `physics` at its
  /// default.
  bool is_chosen_by_analysis = false;
  /// For `physics: [a, b]`: those that are solved together, heat first. It has all their keys, as well as its own.
  std::vector<Physics> parts{};
};

/// An implementation of Physics::bind, for a Model whose constructor takes the same arguments.
template <class BoundModel>
std::unique_ptr<Model> bind_as(const Case& input, const Mesh& mesh) {
  return std::make_unique<BoundModel>(input, mesh);
}

/// Concatenates lists of names, for Physics::fields.
inline std::vector<std::string> field_list(std::initializer_list<std::vector<std::string>> lists) {
  std::vector<std::string> names;
  for (const std::vector<std::string>& list : lists) names.insert(names.end(), list.begin(), list.end());
  return names;
}

/// The names that add_with_components gives a vector field.
inline std::vector<std::string> vector_field_names(const std::string& name) {
  return {name, name + "_x", name + "_y", name + "_z", name + "_magnitude"};
}

/// The top-level key `plane`, for a physics that may be axisymmetric.
inline KeyRule plane_key() {
  return schema::choice({"stress", "strain", "axisymmetric"})
      .as("plane",
          "What a 2D mesh stands for; a solid needs it. If `axisymmetric`, x is the radius and y the axis, and totals "
          "are for the whole revolution.");
}

/// The report `energy`, which integrates Observables::energy_density. `meaning` is such as "The strain energy".
inline KeyRule energy_report_key(const std::string& meaning) {
  return schema::groups().as("energy", meaning + ", over these groups or over `all`.");
}

}  // namespace lobatto
