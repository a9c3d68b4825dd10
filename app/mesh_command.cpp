#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/log.h"
#include "commands.h"
#include "geometry_listing.h"
#include "mesh/check/quality.h"
#include "mesh/geometry/geometry.h"
#include "mesh/groups.h"
#include "mesh/load/load_mesh.h"
#include "mesh/read/findings.h"

namespace lobatto {
namespace {

struct GroupFigures {
  const Group* group = nullptr;
  std::int64_t size = 0;
  double measure = 0;
};

/// Over all ranks.
struct Figures {
  std::int64_t cells = 0;
  std::vector<std::int64_t> block_cells;
  int order = 1;
  BoundingBox box{};
  double volume = 0;
  WorstCell worst;
  std::vector<GroupFigures> groups;
  OpenSeams seams{};
  std::vector<std::array<int, 2>> paired_tags{};
  std::vector<std::string> paired_lines{};
  std::shared_ptr<const MeshedGeometry> geometry{};  ///< if the file is one
  std::vector<GeometryEntity> entities{};
};

/// A node set's groups of one dimension share a row.
void add_group(const Mesh& mesh, const Group& group, std::vector<GroupFigures>& rows) {
  if (group.origin.is_for_loads) return;
  const std::int64_t size = mesh.communicator.sum(static_cast<std::int64_t>(group.members.size()));
  const double extent = group.origin.holds_middles ? static_cast<double>(size) : measure(mesh, group);
  if (!group.origin.is_extra) return rows.push_back({&group, size, extent});
  const auto row = std::find_if(rows.rbegin(), rows.rend(), [&](const GroupFigures& other) {
    return other.group->name == group.name && held_dimension(*other.group) == held_dimension(group);
  });
  if (row == rows.rend()) {
    if (size > 0) rows.push_back({&group, size, extent});
  } else if (row->group->origin.kind == GroupOrigin::Kind::node_set) {
    row->size += size;
    row->measure += extent;
  }
}

Figures figures_of(const Mesh& mesh) {
  Figures figures{global_cell_count(mesh), {}, 1, bounding_box(mesh), measure(mesh), worst_cell(mesh), {}};
  for (const CellBlock& block : mesh.blocks) {
    figures.block_cells.push_back(mesh.communicator.sum(std::int64_t{block.count}));
    figures.order = std::max(figures.order, block.order);
  }
  for (const Group& group : mesh.groups) add_group(mesh, group, figures.groups);
  return figures;
}

std::vector<double> coordinates(const Mesh& mesh, const Point& point) {
  return {point.begin(), point.begin() + mesh.space_dimension};
}

std::string as_json(const Mesh& mesh, const Figures& figures) {
  using Json = nlohmann::ordered_json;
  Json document;
  document["dimension"] = mesh.dimension;
  document["space_dimension"] = mesh.space_dimension;
  document["cells"] = figures.cells;
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block)
    document["shapes"].push_back({{"shape", name_of(mesh.blocks[block].shape)},
                                  {"order", mesh.blocks[block].order},
                                  {"cells", figures.block_cells[block]}});
  document["order"] = figures.order;
  document["lower"] = coordinates(mesh, figures.box.lower);
  document["upper"] = coordinates(mesh, figures.box.upper);
  document["volume"] = figures.volume;
  document["worst_cell"] = {{"element", figures.worst.source_id},
                            {"line", figures.worst.source_line},
                            {"shape", name_of(figures.worst.shape)},
                            {"quality", figures.worst.quality},
                            {"at", coordinates(mesh, figures.worst.centre)}};
  for (const GroupFigures& entry : figures.groups)
    document["groups"].push_back({{"name", entry.group->name},
                                  {"tag", entry.group->origin.id.value_or(entry.group->tag)},
                                  {"dimension", held_dimension(*entry.group)},
                                  {"size", entry.size},
                                  {"measure", entry.measure}});
  document["seams"] = nullptr;
  if (figures.seams.count > 0)
    document["seams"] = {{"count", figures.seams.count}, {"at", coordinates(mesh, figures.seams.example)}};
  document["periodic"] = figures.paired_tags;
  document["needs"] = Json::array();
  if (figures.geometry) document["geometry"] = geometry_json(figures.geometry->unit, figures.entities, mesh);
  if (figures.seams.count > 0 && !figures.geometry) document["needs"].push_back("mesh.seams");
  if (!figures.paired_tags.empty()) document["needs"].push_back("mesh.periodic");
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

const char* mark_of_fault(const Group& group) {
  if (group.fault.cause.empty()) return "";
  return group.origin.kind == GroupOrigin::Kind::node_set ? " (ambiguous)" : " (incomplete)";
}

/// The name comes last, so that its width and script cannot upset the columns.
std::string group_table(const Figures& figures) {
  const auto row = [](std::string_view dimension, std::string_view tag, std::string_view size, std::string_view measure,
                      std::string_view name) {
    return fmt::format("\n{:>9} {:>6} {:>10} {:>17}  {}", dimension, tag, size, measure, name);
  };
  std::string text = row("dimension", "tag", "size", "measure", "group");
  for (const GroupFigures& entry : figures.groups) {
    const Group& group = *entry.group;
    text += row(std::to_string(held_dimension(group)),
                group.tag != 0 || group.origin.id ? std::to_string(group.origin.id.value_or(group.tag)) : "-",
                std::to_string(entry.size), fmt::format("{:.10g}", entry.measure),
                (group.name.empty() ? "-" : group.name) + (group.has_inner_faces ? " (has inner faces)" : "") +
                    mark_of_fault(group));
  }
  return text;
}

std::string as_text(const Mesh& mesh, const Figures& figures) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<14}{}\n", label, value);
  };
  if (figures.geometry) add("geometry", figures.geometry->description);
  add("dimension", mesh.dimension == mesh.space_dimension
                       ? std::to_string(mesh.dimension)
                       : fmt::format("{}, in {}D space", mesh.dimension, mesh.space_dimension));
  add("cells", std::to_string(figures.cells));
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block)
    add(fmt::format("  {}", name_of(mesh.blocks[block].shape)),
        fmt::format("{}, of geometry order {}", figures.block_cells[block], mesh.blocks[block].order));
  add("bounding box", point_text(mesh, figures.box.lower) + " to " + point_text(mesh, figures.box.upper));
  add(std::array{"length", "area", "volume"}[mesh.dimension - 1], fmt::format("{:.10g}", figures.volume));
  const WorstCell& worst = figures.worst;
  add("worst cell", fmt::format("element {}{}, a {} at {}, of quality {:.3g} (1 is ideal, 0 flat)", worst.source_id,
                                worst.source_line > 0 ? fmt::format(" on line {}", worst.source_line) : "",
                                name_of(worst.shape), point_text(mesh, worst.centre), worst.quality));
  if (figures.seams.count > 0) {
    add("seams", fmt::format("parts touch, or nearly, without sharing nodes ({})", describe(mesh, figures.seams)));
    add("", figures.geometry ? "a case joins them, unless it says mesh.seams: apart"
                             : "a case needs mesh.seams: join, or apart");
  }
  for (const std::string& line : figures.paired_lines) add("periodic", line);
  if (!figures.paired_lines.empty())
    add("", "a case needs mesh.periodic: true, or false, unless all these sides have conditions");
  if (std::ranges::none_of(mesh.groups, [&](const Group& group) {
        return group.dimension < mesh.dimension && group.name != "boundary";
      }))
    add("faces", "none are named; a case can name them by place, under mesh.groups");
  return text + (figures.entities.empty() ? group_table(figures) : entity_tables(figures.entities, mesh));
}

}  // namespace

ExitStatus mesh_command(const MeshOptions& options) {
  MeshSource source;
  source.file = options.file;
  source.is_only_inspected = true;
  if (is_geometry(source.file)) {
    source.meshing = std::make_shared<Meshing>();
    if (options.size > 0) source.meshing->size = options.size;
    if (options.apart) source.seams = Seams::apart;
  } else if (options.size > 0 || options.apart) {
    throw input_error({}, "--size and --apart are for a geometry, and this is a mesh already", "Leave them out.");
  }
  MeshFindings findings;
  std::vector<std::string> paired_lines;
  const Mesh mesh = load_mesh(source, Communicator::world(), [&](const FileMesh& read) {
    findings = read.findings;
    paired_lines = describe_paired_sides(read);
  });
  Figures figures = figures_of(mesh);
  if (source.meshing) figures.geometry = source.meshing->result;
  if (figures.geometry) figures.entities = measured_entities(*figures.geometry, mesh);
  figures.seams = findings.open_seams;
  figures.paired_lines = std::move(paired_lines);
  for (const auto& [side, original] : findings.paired_sides) figures.paired_tags.push_back({side.tag, original.tag});
  log::info(options.json ? as_json(mesh, figures) : as_text(mesh, figures));
  return ExitStatus::done;
}

}  // namespace lobatto
