// What `lobatto mesh` says of a geometry's solids, faces, edges and vertices.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "mesh/cad/meshing.h"
#include "mesh/mesh.h"

namespace lobatto {

/// Those that have a group in the mesh, which gives the measures that Gmsh does not. Collective; only the root gets
/// any.
std::vector<GeometryEntity> measured_entities(const MeshedGeometry& geometry, const Mesh& mesh);

/// A table of the bodies, and one of their sides.
std::string entity_tables(std::span<const GeometryEntity> entities, const Mesh& mesh);

nlohmann::ordered_json geometry_json(const std::string& unit, std::span<const GeometryEntity> entities,
                                     const Mesh& mesh);

}  // namespace lobatto
