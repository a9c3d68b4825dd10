#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/log.h"
#include "commands.h"
#include "mesh/geometry.h"
#include "mesh/mesh_source.h"
#include "mesh/quality.h"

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
};

Figures figures_of(const Mesh& mesh) {
  Figures figures{global_cell_count(mesh), {}, 1, bounding_box(mesh), measure(mesh), worst_cell(mesh), {}};
  for (const CellBlock& block : mesh.blocks) {
    figures.block_cells.push_back(mesh.communicator.sum(std::int64_t{block.count}));
    figures.order = std::max(figures.order, block.order);
  }
  for (const Group& group : mesh.groups)
    figures.groups.push_back(
        {&group, mesh.communicator.sum(static_cast<std::int64_t>(group.members.size())), measure(mesh, group)});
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
                                  {"tag", entry.group->tag},
                                  {"dimension", entry.group->dimension},
                                  {"size", entry.size},
                                  {"measure", entry.measure}});
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::string text_of(const Mesh& mesh, const Point& point) {
  std::string text;
  for (const double x : coordinates(mesh, point)) text += fmt::format("{}{:.6g}", text.empty() ? "(" : ", ", x + 0.0);
  return text + ")";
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
    text += row(std::to_string(group.dimension), group.tag != 0 ? std::to_string(group.tag) : "-",
                std::to_string(entry.size), fmt::format("{:.10g}", entry.measure),
                (group.name.empty() ? "-" : group.name) + (group.has_inner_faces ? " (has inner faces)" : ""));
  }
  return text;
}

std::string as_text(const Mesh& mesh, const Figures& figures) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<14}{}\n", label, value);
  };
  add("dimension", mesh.dimension == mesh.space_dimension
                       ? std::to_string(mesh.dimension)
                       : fmt::format("{}, in {}D space", mesh.dimension, mesh.space_dimension));
  add("cells", std::to_string(figures.cells));
  for (std::size_t block = 0; block < mesh.blocks.size(); ++block)
    add(fmt::format("  {}", name_of(mesh.blocks[block].shape)),
        fmt::format("{}, of geometry order {}", figures.block_cells[block], mesh.blocks[block].order));
  add("bounding box", text_of(mesh, figures.box.lower) + " to " + text_of(mesh, figures.box.upper));
  add(std::array{"length", "area", "volume"}[mesh.dimension - 1], fmt::format("{:.10g}", figures.volume));
  const WorstCell& worst = figures.worst;
  add("worst cell", fmt::format("element {}{}, a {} at {}, of quality {:.3g} (1 is ideal, 0 flat)", worst.source_id,
                                worst.source_line > 0 ? fmt::format(" on line {}", worst.source_line) : "",
                                name_of(worst.shape), text_of(mesh, worst.centre), worst.quality));
  return text + group_table(figures);
}

}  // namespace

ExitStatus mesh_command(const MeshOptions& options) {
  MeshSource source;
  source.file = options.file;
  const Mesh mesh = load_mesh(source, Communicator::world());
  const Figures figures = figures_of(mesh);
  log::info(options.json ? as_json(mesh, figures) : as_text(mesh, figures));
  return ExitStatus::done;
}

}  // namespace lobatto
