#include "problem/restart/identity.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "io/output_file.h"
#include "problem/restart/input_files.h"

namespace lobatto {
namespace {

/// Sums of 2^23 of these fit a number.
std::int64_t short_hash(std::uint64_t hash) { return static_cast<std::int64_t>(hash >> 24); }

std::uint64_t hash_of(const CellBlock& block, int cell) {
  return stable_hash(bytes_of(block.coordinates_of(cell)), static_cast<std::uint64_t>(block.source_ids[cell]));
}

std::string mesh_fingerprint(const Mesh& mesh) {
  const auto term_of = [&](int block, int cell) {
    return static_cast<std::int64_t>(hash_of(mesh.blocks[block], cell) >> 36);
  };
  std::vector<std::int64_t> sums{0};
  for (int block = 0; block < std::ssize(mesh.blocks); ++block)
    for (int cell = 0; cell < mesh.blocks[block].count; ++cell) sums[0] += term_of(block, cell);
  std::string names;
  for (const Group& group : mesh.groups) {
    if (group.origin.is_extra) continue;  // checkpoints of release 0.1.0 do not know them
    names += fmt::format("{} {} {}\n", group.name, group.tag, group.dimension);
    std::int64_t& sum = sums.emplace_back(0);
    // Which of its cells names an inner face, edge or vertex may depend on the partition.
    const bool has_one_cell = group.dimension >= mesh.dimension - 1 && !group.has_inner_faces;
    for (const Entity& member : group.members)
      sum += has_one_cell ? term_of(member.block, member.cell) + member.index : 1;
  }
  mesh.communicator.reduce(std::span(sums), MPI_SUM);
  return fmt::format("{:016x}", stable_hash(names, stable_hash(bytes_of<std::int64_t>(sums))));
}

/// The rest may change: how far to go, in what steps, by what solver, and when to save.
constexpr std::array fixed_sections{"physics",    "analysis",         "quadrature",    "parameters",
                                    "plane",      "stefan_boltzmann", "absolute_zero", "materials",
                                    "boundaries", "points",           "report"};

std::string text_of(const YAML::Node& parent, const char* key) {
  return parent && parent[key] ? YAML::Dump(parent[key]) : "";
}

/// The point files are known by `digests`, so that they may move but not change. One with no digest, such as a pipe, is
/// known by its path.
CheckpointEntries case_entries(const Case& input, std::span<const std::string> digests) {
  const YAML::Node root = YAML::Load(input.completed_text);
  auto digest = digests.begin();
  const auto replace_path = [&](YAML::Node source) {
    if (!std::as_const(source)["file"] || digest == digests.end()) return;
    if (!digest->empty()) source["file"] = *digest;
    ++digest;
  };
  if (root["points"])
    for (const auto& entry : root["points"]) replace_path(entry);
  for (const auto& entry : root["output"]["samples"]) replace_path(entry.second);

  CheckpointEntries entries;
  for (const char* section : fixed_sections) entries[fmt::format("case {}", section)] = text_of(root, section);
  entries["case time.initial"] = text_of(root["time"], "initial");
  if (input.analysis == Analysis::transient)
    for (const char* name : {"case absolute_zero", "case time.initial"})
      if (entries[name].empty()) entries[name] = "0";
  entries["case solver.load_steps"] = text_of(root["solver"], "load_steps");
  entries["case output.samples"] = text_of(root["output"], "samples");
  // Samples have a column for each field.
  entries["case output.fields"] = input.output.samples.empty() ? "" : text_of(root["output"], "fields");
  return entries;
}

}  // namespace

std::vector<NodeKey> node_keys(const Space& space) {
  std::vector<std::int64_t> least(space.count, std::numeric_limits<std::int64_t>::max());
  std::vector<std::int64_t> sums(space.count);
  for (std::size_t index = 0; index < space.cell_nodes.size(); ++index) {
    const CellBlock& block = space.mesh->blocks[index];
    const std::int32_t* node = space.cell_nodes[index].data();
    for (int cell = 0; cell < block.count; ++cell) {
      const std::uint64_t seed = hash_of(block, cell);
      for (std::uint64_t place = 0; place < space.cell_nodes[index].size() / block.count; ++place, ++node) {
        const std::array<std::uint64_t, 2> name{seed, place};
        least[*node] = std::min(least[*node], static_cast<std::int64_t>(stable_hash(bytes_of<std::uint64_t>(name))));
        sums[*node] += short_hash(stable_hash(bytes_of<std::uint64_t>(name), 1));
      }
    }
  }
  combine_shared(space, std::span(least), Combine::min);
  combine_shared(space, std::span(sums), Combine::sum);
  std::vector<NodeKey> keys(space.count);
  for (std::size_t node = 0; node < keys.size(); ++node) keys[node] = {least[node], sums[node]};
  return keys;
}

std::vector<std::string> point_file_digests(const Case& input, const Communicator& communicator) {
  std::vector<std::string> digests;
  for (const std::filesystem::path& file : point_files(input))
    communicator.broadcast(digests.emplace_back(communicator.is_root() ? digest_with_file("", file) : ""));
  return digests;
}

CheckpointEntries identity_of(const Case& input, std::span<const std::string> digests, const Space& space) {
  CheckpointEntries identity = case_entries(input, digests);
  identity["mesh"] = mesh_fingerprint(*space.mesh);
  identity["degree"] = std::to_string(space.degree);
  identity["nodes"] = std::to_string(space.global_count);
  return identity;
}

void require_same_problem(const CheckpointFile& file, const CheckpointEntries& identity, const Case& input) {
  const auto require = [&](const std::string& name, const std::string& difference) {
    if (file.entry(name) == identity.at(name)) return;
    throw input_error(
        {file.path().string()}, "the checkpoint is of " + difference,
        "To go on from it, run the case as it was. To start afresh, use --overwrite in place of --restart, or "
        "name another folder with --output.");
  };
  require("mesh", "another mesh");
  require("degree", fmt::format("degree {}, and the case has degree {}", file.entry("degree"), identity.at("degree")));
  for (const auto& [name, with_paths] : case_entries(input, {})) {
    if (file.entry(name) == with_paths) continue;  // as early checkpoints have it
    const char* or_file = with_paths == identity.at(name) ? "" : ", or a file that it names";
    require(name, fmt::format("another case: `{}` has changed{}", name.substr(5), or_file));
  }
  require("nodes", "another mesh: it has more nodes, or fewer");
}

}  // namespace lobatto
