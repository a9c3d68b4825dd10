#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "mesh/cad/gmsh_process.h"
#include "mesh/cad/meshing.h"

namespace lobatto::cad {

/// As a script spells it: "Point", "Curve", "Surface" or "Volume".
const char* gmsh_word(int dimension);

/// "1, 2, 3".
std::string script_list(std::span<const int> numbers);

/// The numbers in a script's list expression, such as "Volume{:}"; ascending, and each once.
std::vector<int> numbers_of_list(GmshProcess& gmsh, const std::string& list);

/// The numbers of the model's entities of the highest dimension, and of the lower ones that bound them.
struct Body {
  int dimension = 0;
  std::array<std::vector<int>, 4> numbers;
};

Body body_of(GmshProcess& gmsh);

/// What a survey asks Gmsh for. Only OpenCASCADE knows all: measures, centroids and names too.
enum class Detail { none, box, all };

std::vector<GeometryEntity> survey(GmshProcess& gmsh, int dimension, std::span<const int> numbers, Detail detail);

/// Makes a physical group of each entity, named like face_7, and one for each name that the entities have. An
/// entity's group has its number plus `last_own_tag`.
void add_groups(GmshProcess& gmsh, std::span<const GeometryEntity> entities, int last_own_tag = 0);

/// Gives it the name, unless that is one of those that CAD programs write for no name.
void add_name(GeometryEntity& entity, std::string_view name);

}  // namespace lobatto::cad
