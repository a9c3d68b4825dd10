// What all physics of the form -div K grad u = f have in common.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "model/binding/fixed_nodes.h"
#include "model/binding/materials.h"

namespace lobatto {

class Ties;

/// A physics' own terms, for messages.
struct ScalarWords {
  std::string_view unknown;  ///< such as "temperature"
  std::string_view flow;     ///< such as "heat"
  // The remedies in the errors for requests that cannot be met:
  std::string_view for_inner_flow;           ///< the flow through inner faces that have no fixed value
  std::string_view for_outer_resistance{};   ///< a resistance on outer faces
  std::string_view for_loaded_resistance{};  ///< a resistance on faces that have another condition
};

/// Inner faces across which the solution jumps by the resistance times the flux.
struct Contact {
  std::vector<Entity> faces;  ///< this rank's, ascending; each once over all ranks
  Expression resistance;
};

/// [material]: K, as bind_tensor gives it.
using MaterialTensors = std::vector<std::vector<Expression>>;

/// The part of a model that all scalar physics share. Its lists have the same entries on every rank.
struct ScalarModel {
  const Mesh* mesh = nullptr;
  ScalarWords words;
  MaterialMap material_of;
  std::vector<FixedValue> fixed;  ///< where entries overlap, the later one applies
  std::vector<Contact> contacts;
  std::shared_ptr<const Ties> ties;  ///< null if there are none
  /// The unknown is the solution minus this datum, so that neither the stopping rule nor rounding depends on where the
  /// user's scale has its zero.
  double datum = 0;
  /// The temperature at which coefficients that depend on T are evaluated, where only their rough size matters.
  double typical_temperature = 0;

  /// Call it after `fixed` is filled in. `loaded` has the faces of each load. Collective, and throws on every rank.
  void add_contact(const GroupNames& groups, const Expression& resistance,
                   const std::vector<std::vector<Entity>>& loaded = {});

  /// Binds the case's `contacts`, and the mesh's tied seams. Call it after `fixed` is filled in. Collective, and throws
  /// on every rank.
  void add_ties(const Case& input);
  bool has_resistive_ties() const;

  /// The faces of all contacts, ascending.
  std::vector<Entity> seams() const;

  /// This rank's faces of these groups, ascending.
  std::vector<Entity> faces_named(const GroupNames& groups) const;
};

}  // namespace lobatto
