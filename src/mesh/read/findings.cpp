#include "mesh/read/findings.h"

#include <fmt/core.h>

#include "base/text.h"
#include "base/wording.h"
#include "mesh/groups.h"

namespace lobatto {

void require_stated_seams(const MeshSource& source, const FileMesh& read) {
  if (read.findings.open_seams.count == 0) return;
  if (source.seams == Seams::join)
    throw input_error(
        source.place,
        fmt::format("mesh.seams cannot join the parts of '{}': where they touch, their faces are unlike and cannot be "
                    "tied ({})",
                    read.mesh.source.file, describe(read.mesh, read.findings.open_seams)),
        "A tie needs faces of solid cells that lie on each other, not shells, edges or parts that overlap. Mesh the "
        "parts together, so that they share whole faces (Gmsh's BooleanFragments, or Cubit's imprint and merge), or "
        "state `seams: apart` to keep a crack.");
  throw input_error(source.place,
                    fmt::format("parts of '{}' touch, or nearly, without sharing nodes ({})", read.mesh.source.file,
                                describe(read.mesh, read.findings.open_seams)),
                    "State mesh.seams: under `mesh`, add `seams: join` to make one body of them, or `seams: apart` to "
                    "keep the crack or gap, across which nothing passes.");
}

std::string point_text(const Mesh& mesh, const Point& point) {
  std::string text;
  for (int axis = 0; axis < mesh.space_dimension; ++axis)
    text += fmt::format("{}{:.6g}", axis == 0 ? "(" : ", ", point[axis] + 0.0);  // the sum turns -0 into 0
  return text + ")";
}

std::string describe(const Mesh& mesh, const OpenSeams& seams) {
  const char* noun = seams.counts_nodes ? "node" : mesh.dimension < mesh.space_dimension ? "cell" : "face";
  return fmt::format("{}, {}at {}", counted(seams.count, noun), seams.count > 1 ? "one " : "",
                     point_text(mesh, seams.example));
}

std::string describe(const Mesh& mesh, const PairedSide& side) {
  std::string text = fmt::format("{} {}", std::array{"point", "curve", "surface"}.at(mesh.dimension - 1), side.tag);
  if (!side.is_known) return text;
  std::string groups;
  for (const int group : side.groups) groups += (groups.empty() ? "" : ", ") + in_quotes(label_of(mesh.groups[group]));
  if (!groups.empty()) text += fmt::format(" ({})", groups);
  return fmt::format("{} around {}", text, point_text(mesh, side.centre));
}

std::vector<std::string> describe_paired_sides(const FileMesh& read) {
  constexpr std::int64_t most = 24;
  const auto& pairs = read.findings.paired_sides;
  std::vector<std::string> lines;
  for (const auto& [side, original] : std::span(pairs).first(std::min<std::size_t>(pairs.size(), most)))
    lines.push_back(fmt::format("{} with {}", describe(read.mesh, side), describe(read.mesh, original)));
  if (std::ssize(pairs) > most) lines.push_back("and " + counted(std::ssize(pairs) - most, "more pair"));
  return lines;
}

}  // namespace lobatto
