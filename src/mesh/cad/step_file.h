#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/point.h"
#include "mesh/cad/geometry_file.h"

namespace lobatto::cad {

/// What Gmsh does not tell of a STEP file: its unit, and the names of its faces and bodies. Nothing here throws on a
/// faulty file, which is Gmsh's to refuse.
class StepFile {
 public:
  struct Face {
    std::string name;
    std::vector<Point> vertices;
  };
  struct Solid {
    std::string name;
    std::vector<Face> faces;
  };

  explicit StepFile(std::string_view text);

  /// Nothing if it has none, or if its parts have different ones.
  std::optional<LengthUnit> unit() const;

  /// In the file's order. The vertices are those of a part before an assembly has placed it.
  std::vector<Solid> solids() const;

 private:
  struct Instance {
    std::string body;                      ///< without spaces and strings
    std::string name;                      ///< its first string
    std::vector<std::int64_t> references;  ///< in order

    bool has(std::string_view word) const { return body.find(word) != std::string::npos; }
  };

  void add(Instance statement);
  const Instance& at(std::int64_t id) const;
  /// The length of a unit, or of a measure with its unit; 0 for another quantity.
  double millimetres_in(std::int64_t id) const;
  std::vector<Point> vertices_of(const Instance& face) const;

  std::map<std::int64_t, Instance> instances_;
};

}  // namespace lobatto::cad
