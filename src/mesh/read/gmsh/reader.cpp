#include "mesh/read/gmsh/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <memory>

#include "base/archive.h"
#include "base/election.h"
#include "base/exchange.h"
#include "base/log.h"
#include "base/phase.h"
#include "mesh/groups.h"
#include "mesh/read/assemble/assemble.h"
#include "mesh/read/gmsh/outline.h"
#include "mesh/read/gmsh/runs.h"

namespace lobatto::gmsh {
namespace {

/// All but the runs.
void broadcast_outline(Outline& outline, const Communicator& communicator) {
  broadcast_listed(communicator, [&](Archive& archive) {
    archive(outline.group_tags, outline.group_names, outline.side_nodes, outline.has_periodic_section,
            outline.is_version_2, outline.model_dimension);
    for (MeshSlice::Period& period : archive.sized(outline.periods))
      archive(period.line, period.dimension, period.side, period.original_side, period.transform);
  });
}

/// Each series of records is split evenly among the ranks, in the file's order.
std::vector<Run> deal_runs(const Outline& outline, const Communicator& communicator) {
  Mail<Run> mail;
  for (const Run& run : outline.runs) {
    const std::int64_t total = outline.total(run.series() == Run::points ? Run::nodes : run.series());
    mail[static_cast<int>(run.first * communicator.size() / total)].push_back(run);
  }
  return deliver(communicator, std::move(mail));
}

/// `numbers` are those of the file's nodes from `first` on.
std::vector<std::int64_t> numbers_in(const NodeRanges& ranges, const std::vector<std::int64_t>& numbers,
                                     std::int64_t first) {
  const auto at = [&](std::int64_t node) {
    return numbers.begin() + std::clamp<std::int64_t>(node - first, 0, std::ssize(numbers));
  };
  std::vector<std::int64_t> found;
  for (const auto& [start, end] : ranges) found.insert(found.end(), at(start), at(end));
  return found;
}

/// Version 2 does not say which nodes are on a side, but its elements do. That is for periods which list no pairs.
void take_sides_from_elements(MeshSlice& slice, const Communicator& communicator) {
  std::vector<int> lists_pairs;
  for (const MeshSlice::Period& period : slice.periods) lists_pairs.push_back(period.pairs.empty() ? 0 : 1);
  communicator.reduce(std::span(lists_pairs), MPI_MAX);
  std::multimap<MeshSlice::Label, std::vector<std::int64_t>*> sides;
  for (std::size_t i = 0; i < slice.periods.size(); ++i) {
    MeshSlice::Period& period = slice.periods[i];
    if (lists_pairs[i] != 0) continue;
    sides.insert({{period.dimension, period.side}, &period.copies});
    sides.insert({{period.dimension, period.original_side}, &period.originals});
  }
  for (const MeshSlice::Elements& elements : slice.elements) {
    const ElementKind kind = element_kind(elements.type).value();
    const auto width = std::ssize(kind.nodes);
    auto nodes = elements.nodes.begin();
    for (const int entity : elements.entities) {
      for (auto [side, end] = sides.equal_range({dimension_of(kind.shape), entity}); side != end; ++side)
        side->second->insert(side->second->end(), nodes, nodes + width);
      nodes += width;
    }
  }
}

Error unpaired_error(const MeshSource& source, const Outline& outline) {
  return input_error(
      source.place,
      fmt::format("the mesh is said to be periodic, but '{}' {}", source.file.string(),
                  outline.has_periodic_section ? "pairs no outer faces" : "has no $Periodic section"),
      outline.is_version_2
          ? "Save it as version 4.1 (gmsh -format msh41): version 2.2 drops the pairs of sides that are in no physical "
            "group. If it has none, pair its sides with Periodic Curve or Periodic Surface, or remove mesh.periodic."
          : "Pair its sides in Gmsh, with Periodic Curve or Periodic Surface, or remove mesh.periodic.");
}

/// The fault that is reported is the first in the file, as if one rank had read it all. If only the root has the
/// `file`, its slice is the whole.
MeshSlice read_slice(const MappedFile* file, const MeshSource& source, Outline& outline,
                     const Communicator& communicator) {
  const Phase phase("MeshRead");
  const bool is_shared = communicator.all(file != nullptr);
  MeshSlice slice;
  slice.file = source.file.string();
  FirstError first;
  try {
    if (communicator.is_root()) skim(slice.file, *file, source.periodic.value_or(true), communicator.size(), outline);
  } catch (const std::exception&) {
    first.note(std::numeric_limits<std::int64_t>::max(), current_error);
  }
  broadcast_outline(outline, communicator);
  slice.group_tags = outline.group_tags;
  slice.group_names = outline.group_names;
  slice.periods = outline.periods;
  const std::vector<Run> runs = is_shared ? deal_runs(outline, communicator) : outline.runs;
  communicator.together([&] {
    if (file != nullptr) read_runs(*file, runs, slice, first);
  });
  first.raise(communicator);
  const std::int64_t first_node = communicator.offset(std::ssize(slice.node_numbers));
  for (std::size_t i = 0; i < slice.periods.size(); ++i) {
    slice.periods[i].copies = numbers_in(outline.side_nodes[i].first, slice.node_numbers, first_node);
    slice.periods[i].originals = numbers_in(outline.side_nodes[i].second, slice.node_numbers, first_node);
  }
  if (outline.is_version_2 && !slice.periods.empty()) {
    slice.lists_only_grouped_periods = true;
    take_sides_from_elements(slice, communicator);
  }
  return slice;
}

FileMesh mesh_in(std::unique_ptr<MappedFile> contents, const MeshSource& source, const Communicator& communicator,
                 const KeepApart& keep_apart) {
  Outline outline;
  MeshSlice slice = read_slice(contents.get(), source, outline, communicator);
  contents.reset();
  FileMesh read = mesh_from_slices(std::move(slice), source, communicator, keep_apart);
  const Mesh& mesh = read.mesh;
  const std::string& file = mesh.source.file;
  if (source.periodic.value_or(false) && communicator.all(mesh.periodic.empty())) throw unpaired_error(source, outline);
  read.findings.geometry_dimension = outline.model_dimension;
  if (outline.model_dimension > mesh.dimension)
    log::notice(
        fmt::format("{}: the geometry has {}, but the file has no cells in them, so the mesh is {}D. If that is "
                    "a mistake, put them in a physical group and mesh them.",
                    file, kind_of_group(outline.model_dimension), mesh.dimension));
  return read;
}

}  // namespace

FileMesh read_mesh(const MeshSource& source, const Communicator& communicator, const KeepApart& keep_apart) {
  return mesh_in(open_mesh_file(source, communicator), source, communicator, keep_apart);
}

FileMesh read_mesh_of_root(const std::filesystem::path& file, const MeshSource& source,
                           const Communicator& communicator, const KeepApart& keep_apart) {
  std::unique_ptr<MappedFile> contents;
  communicator.together([&] {
    if (communicator.is_root()) contents = std::make_unique<MappedFile>(file);
  });
  return mesh_in(std::move(contents), source, communicator, keep_apart);
}

MeshSlice read_whole_file(const std::filesystem::path& file, const std::string& name) {
  MeshSource source;
  source.file = name;
  source.periodic = false;
  const MappedFile contents(file);
  Outline outline;
  return read_slice(&contents, source, outline, Communicator::self());
}

}  // namespace lobatto::gmsh
