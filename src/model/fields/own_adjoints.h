#pragma once

#include <functional>
#include <vector>

#include "model/fields/observables.h"

namespace lobatto {

/// The attachment with a sum of the solutions that the matrices among the reports come from.
inline constexpr const char* port_solutions = "port solutions";

/// What only a physics can tell of how its reports depend on the error of the solution.
class OwnAdjoints {
 public:
  /// Whether the loads alone settle this entry of a total flow or force. Its adjoint is then a constant or a rigid
  /// motion, which every mesh holds exactly. Collective.
  std::function<bool(const ReportEntry& report, int entry)> is_balanced = nullptr;

  /// This rank's cells that have a load at a point, or in 3D along a curve, at this time. The solution has no finite
  /// energy there, but the adjoints of other places are smooth. Collective.
  std::function<std::vector<Entity>(double time)> cells_under_point_loads = nullptr;

  /// Another physics of a coupled case.
  struct Follower {
    const Case* input;
    Observables observables;
    const std::shared_ptr<const Solution>* solution;  ///< its latest
    bool sets_heat_free;
  };
  std::vector<Follower> followers{};
};

/// Some of this rank's entities, of one dimension.
struct EntityList {
  int dimension;
  std::span<const Entity> members;
};

void append_members(std::span<const Group* const> groups, std::vector<EntityList>& lists);

/// Whether the report's groups have all these entities. Collective.
bool covers(const ReportEntry& report, const Mesh& mesh, std::span<const EntityList> lists);

/// Whether its groups have none of them. Collective.
bool avoids(const ReportEntry& report, const Mesh& mesh, std::span<const EntityList> lists);

}  // namespace lobatto
