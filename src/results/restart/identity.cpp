#include "results/restart/identity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "io/output_file.h"
#include "results/restart/stage_identity.h"

namespace lobatto {
namespace {

/// A hash of 40 bits, so that a sum of 2^23 of them does not overflow.
std::int64_t short_hash(std::uint64_t hash) { return static_cast<std::int64_t>(hash >> 24); }

std::uint64_t hash_of(const CellBlock& block, int cell) {
  return stable_hash(bytes_of(block.coordinates_of(cell)), static_cast<std::uint64_t>(block.source_ids[cell]));
}

}  // namespace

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
    // An inner face, edge or vertex is named through one of its cells, and which one may depend on the partition.
    const bool has_one_cell = group.dimension >= mesh.dimension - 1 && !group.has_inner_faces;
    for (const Entity& member : group.members)
      sum += has_one_cell ? term_of(member.block, member.cell) + member.index : 1;
  }
  mesh.communicator.reduce(std::span(sums), MPI_SUM);
  return fmt::format("{:016x}", stable_hash(names, stable_hash(bytes_of<std::int64_t>(sums))));
}

std::vector<RowKey> node_keys(const Space& space) {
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
  std::vector<RowKey> keys(space.count);
  for (std::size_t node = 0; node < keys.size(); ++node) keys[node] = {least[node], sums[node]};
  return keys;
}

RowKey cell_key(const CellBlock& block, int cell) {
  const std::uint64_t first = hash_of(block, cell);
  return {static_cast<std::int64_t>(first),
          static_cast<std::int64_t>(stable_hash(bytes_of(block.coordinates_of(cell)), first))};
}

CheckpointEntries identity_of(const Case& input, const FileDigests& digests, const Space& space) {
  CheckpointEntries identity = case_identity(input, digests);
  identity["mesh"] = mesh_fingerprint(*space.mesh);
  identity["degree"] = std::to_string(space.degree);
  identity["nodes"] = std::to_string(space.global_count);
  return identity;
}

Error checkpoint_of_another_problem(const CheckpointFile& file, const std::string& difference) {
  return input_error({file.path().string()}, "the checkpoint is of " + difference,
                     "To go on from it, run the case as it was. To start afresh, use --overwrite in place of "
                     "--restart, or name another folder with --output.");
}

void require_same_case(const CheckpointFile& file, const std::string& mesh, const Case& input,
                       const FileDigests& digests) {
  if (file.entry("mesh") != mesh) throw checkpoint_of_another_problem(file, "another mesh");
  if (file.entry("degree") != std::to_string(input.degree.value))
    throw checkpoint_of_another_problem(
        file, fmt::format("degree {}, and the case has degree {}", file.entry("degree"), input.degree.value));
  if (const std::optional<std::string> change = changed_key(file.entries(), input, digests))
    throw checkpoint_of_another_problem(file, "another case: " + *change);
}

void require_same_problem(const CheckpointFile& file, const CheckpointEntries& identity, const Case& input,
                          const FileDigests& digests) {
  require_same_case(file, identity.at("mesh"), input, digests);
  if (file.entries().contains(earlier_stages_entry) && !identity.contains(earlier_stages_entry))
    throw checkpoint_of_another_problem(file, "another case: it followed earlier stages");
  if (file.entry("nodes") != identity.at("nodes"))
    throw checkpoint_of_another_problem(file, "another mesh: it has more nodes, or fewer");
}

}  // namespace lobatto
