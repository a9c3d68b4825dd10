#include "backends/gpu/block_shapes.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>
#include <utility>

#include "backends/fused/column_layout.h"
#include "backends/fused/tensor_layout.h"
#include "backends/gpu/occupancy.h"
#include "backends/grouping.h"
#include "backends/jit/disk_cache.h"
#include "base/error.h"
#include "kernels/trilinear.h"

namespace lobatto {
namespace {

/// Such as "StoredDiffusion<3, 1, false> double 3D 5 6 5": the law, then nodes, points and nodes along a direction.
std::string key_of(const TermSpec& spec) {
  const auto nodes = [](const std::vector<FieldSpec>& fields) { return fields[0].basis ? fields[0].basis->nodes : 0; };
  constexpr std::string_view prefix = "lobatto::kernels::";
  const std::string_view law =
      std::string_view(spec.law.type).substr(spec.law.type.starts_with(prefix) ? prefix.size() : 0);
  return fmt::format("{} {} {}D {} {} {}", law, type_of(spec.precision), spec.rule.dimension, nodes(spec.inputs),
                     spec.rule.factor.size(), nodes(spec.outputs));
}

std::string line_of(const std::string& key, const BlockShape& shape) {
  return fmt::format("{} = {} {} {:d} {:d} {:d} {} {}", key, shape.cells, shape.resident_blocks, shape.prefetches,
                     shape.stages_point_data, shape.separates_components, static_cast<int>(shape.method),
                     shape.threads);
}

std::map<std::string, BlockShape> parse(const std::string& text) {
  std::map<std::string, BlockShape> table;
  std::istringstream lines(text);
  for (std::string key, numbers; std::getline(lines >> std::ws, key, '=') && std::getline(lines, numbers);) {
    std::istringstream members(numbers);
    BlockShape shape;
    if (!(members >> shape.cells >> shape.resident_blocks >> shape.prefetches >> shape.stages_point_data >>
          shape.separates_components))
      break;
    if (int method = 0; members >> method >> shape.threads) shape.method = static_cast<TensorMethod>(method);
    table[key.substr(0, key.size() - 1)] = shape;
  }
  return table;
}

int shared_bytes(const TermSpec& spec, const BlockShape& shape) {
  if (shape.method != TensorMethod::lines)
    return packed_column_layout(spec, shape.cells, true).size * bytes_of(spec.precision);
  return packed_layout(spec, shape.cells).size * bytes_of(spec.precision) +
         (shape.stages_point_data ? 32 + staged_bytes(spec, shape.cells) : 0);
}

bool has_point_data(const TermSpec& spec) {
  return std::any_of(spec.law.inputs.begin(), spec.law.inputs.end(),
                     [](const FieldType& field) { return field.kind == FieldKind::point_data; });
}

/// A thread that takes a whole plane of kernels/fused/columns.h holds its nodes in registers.
constexpr int most_plane_nodes = 6;

int planes_a_cell(const TermSpec& spec) { return spec.inputs[0].basis->nodes * spec.law.inputs[0].components; }

int column_registers(const TermSpec& spec, const BlockShape& shape) {
  const int p = spec.inputs[0].basis->nodes;
  const int for_law = spec.law.inputs[0].components > 1 ? 30 + 10 * p : 33 + 3 * p;
  const int numbers = shape.method == TensorMethod::columns_and_planes ? std::max(for_law, 2 * p * p + 4) : for_law;
  return std::min(255, 14 + numbers * bytes_of(spec.precision) / 4);
}

/// About the registers with which the stage that applies the law does best.
int registers_needed(const TermSpec& spec, const BlockShape& shape) {
  if (shape.method != TensorMethod::lines) return column_registers(spec, shape);
  int numbers = 0;
  for (const FieldType& field : spec.law.inputs) {
    const int lines = shape.separates_components ? field.slots() : field.width();
    numbers += field.kind == FieldKind::nodal ? lines * spec.rule.factor.size() : field.width();
    if (field.kind == FieldKind::point_data && !shape.stages_point_data)
      numbers += 3 * field.width();  // loads in flight
  }
  return std::min(255, 20 + numbers * bytes_of(spec.precision) / 4);
}

/// With it, the cache does not take them for a kernel, which it may remove. Version 0.1.0 stored them without.
constexpr const char* tuned_suffix = ".tuned";

std::string stored_shapes(const std::string& key) {
  const DiskCache cache;
  return cache.find(key + tuned_suffix).value_or(cache.find(key).value_or(""));
}

}  // namespace

BlockShapes::BlockShapes(GpuInfo gpu, const Communicator& communicator)
    : gpu_(std::move(gpu)),
      communicator_(communicator),
      ours_(parse(std::string(measured_block_shapes(gpu_.architecture)))) {
  std::string key = cache_key();
  std::string text = communicator.is_root() ? stored_shapes(key) : "";
  communicator.broadcast(key);
  communicator.broadcast(text);
  if (key == cache_key()) tuned_ = parse(text);
}

std::string BlockShapes::cache_key() const {
  return digest("block shapes, format 1, for " + gpu_.name + gpu_.architecture);
}

int BlockShapes::threads(const TermSpec& spec, const BlockShape& shape) const {
  return std::min(round_up(shape.threads > 0 ? shape.threads : shape.cells * law_lines(spec), gpu_.warp_size),
                  gpu_.max_threads);
}

bool BlockShapes::halves_lines(const TermSpec& spec, const BlockShape& shape) const {
  const int half = threads(spec, shape) / 2;
  return shape.method == TensorMethod::lines && !shape.separates_components && half % gpu_.warp_size == 0 &&
         half >= shape.cells * law_lines(spec) && can_halve_lines(spec);
}

BlockShape BlockShapes::choose(const TermSpec& spec) const {
  for (const Table* table : {&tuned_, &ours_})
    if (const auto found = table->find(key_of(spec));
        found != table->end() && (found->second.method == TensorMethod::lines || suits_columns(spec)))
      return found->second;
  return gpu_.vendor == Vendor::cuda ? rule_of_thumb(spec) : by_occupancy(spec);
}

BlockShape BlockShapes::with_residents(const TermSpec& spec, BlockShape shape, double register_share) const {
  // AMD's compiler is not held to a number of registers.
  const double share = gpu_.vendor == Vendor::cuda ? register_share : 1;
  const int registers = std::min(255, static_cast<int>(registers_needed(spec, shape) * share));
  shape.resident_blocks = resident_blocks(gpu_, {threads(spec, shape), shared_bytes(spec, shape), registers});
  return shape;
}

double BlockShapes::busy_lanes(const TermSpec& spec, const BlockShape& shape) const {
  const int passes = shape.separates_components ? spec.law.inputs[0].components : 1;
  const int threads_a_line = halves_lines(spec, shape) ? 2 : 1;
  const int items = shape.cells * law_lines(spec) * passes;
  const int rounds = groups_of(items, shape.threads);
  const int lanes = threads_a_line * std::min(shape.threads, round_up(items, gpu_.warp_size));
  // A second wavefront for each SIMD hides its latencies; more add little.
  double busy =
      1.0 * threads_a_line * items / rounds / lanes * std::min(shape.resident_blocks * lanes, 2 * compute_unit_lanes);
  if (const int points = spec.rule.factor.size(); threads_a_line == 2) {
    const int first_half = (points + 2) / 4 * 2;
    busy *= 0.8 * points / (2 * std::max(first_half, points - first_half));  // both halves read the whole line
  }
  return shape.resident_blocks > 1 ? busy : 0.8 * busy;  // no other block fills the waits at barriers
}

BlockShape BlockShapes::by_occupancy(const TermSpec& spec) const {
  const int lines = law_lines(spec);
  const int passes = spec.law.is_separable ? spec.law.inputs[0].components : 1;
  BlockShape best;
  double most_busy = 0;
  // Lines are halved only where whole ones cannot fill the SIMDs. With more threads than the SIMDs have lanes, a thread
  // could not have all the registers.
  for (int threads_a_line = 1; threads_a_line <= 2 && most_busy < 0.75 * compute_unit_lanes; ++threads_a_line)
    for (int cells = 1; cells == 1 || cells * lines * passes * threads_a_line <= compute_unit_lanes; ++cells) {
      BlockShape shape{.cells = cells, .separates_components = spec.law.is_separable};
      const int bytes = shared_bytes(spec, shape);
      if (cells > 1 && bytes > gpu_.max_shared_bytes) break;
      const auto warps =
          static_cast<unsigned>(threads_a_line * groups_of(Index{cells} * lines * passes, gpu_.warp_size));
      shape.threads = std::min(static_cast<int>(std::bit_ceil(warps)) * gpu_.warp_size, compute_unit_lanes);
      // The law takes all the components of a line at once, so the other stages have work for more threads.
      while (shape.threads < compute_unit_lanes && leaves_simds_idle(gpu_, {shape.threads, bytes})) shape.threads *= 2;
      shape = with_residents(spec, shape, 1);
      // Of shapes that are about as busy, the smaller waits less at its barriers.
      if (const double busy = busy_lanes(spec, shape); busy > 1.05 * most_busy) {
        most_busy = busy;
        best = shape;
      }
    }
  return best;
}

BlockShape BlockShapes::rule_of_thumb(const TermSpec& spec) const {
  // Two warps of planes. An affine cell in FP32 has too little arithmetic to gain.
  if (suits_columns(spec) && spec.inputs[0].basis->nodes <= most_plane_nodes &&
      (spec.precision == Precision::fp64 || spec.law.inputs[1].width() >= kernels::trilinear_size)) {
    const bool is_scalar = spec.law.inputs[0].components == 1;
    const BlockShape planes{
        .cells = 64 / planes_a_cell(spec), .method = TensorMethod::columns_and_planes, .threads = is_scalar ? 128 : 64};
    if (3 * shared_bytes(spec, planes) <= gpu_.max_shared_bytes) return with_residents(spec, planes, 0.9);
  }

  // Full warps in a block of about 128 threads, with shared memory left for other blocks.
  const int lines = law_lines(spec);
  const auto merit = [&](int cells) {
    return 1.0 * cells * lines / threads(spec, {cells}) - std::abs(threads(spec, {cells}) - 112) / 500.0;
  };
  BlockShape best;
  best.separates_components = spec.law.is_separable && spec.rule.factor.size() > 6;
  for (int cells = 2; cells * lines <= 256 && shared_bytes(spec, {cells}) <= (40 << 10); ++cells)
    if (merit(cells) > merit(best.cells)) best.cells = cells;
  return with_residents(spec, best, 1.05);
}

std::vector<BlockShape> BlockShapes::candidates(const TermSpec& spec) const {
  std::vector<BlockShape> ways(1);
  if (gpu_.vendor == Vendor::cuda) ways[0].prefetches = !has_point_data(spec);
  if (gpu_.vendor == Vendor::cuda && staged_bytes(spec, 1) > 0)
    ways.push_back({.prefetches = true, .stages_point_data = true});
  for (std::size_t i = ways.size(); spec.law.is_separable && i-- > 0;)
    ways.emplace_back(BlockShape(ways[i])).separates_components = true;

  if (suits_columns(spec))
    ways.emplace_back(BlockShape{.prefetches = ways[0].prefetches}).method = TensorMethod::columns;

  std::vector<BlockShape> shapes{choose(spec)};
  for (BlockShape way : ways)
    for (const int budget : {64, 96, 128, 192, 256}) {
      way.cells = std::max(1, budget / law_lines(spec));
      if (way.cells > 1 && way.cells * law_lines(spec) * 4 < threads(spec, way) * 3) continue;  // warps would idle
      add_candidates(spec, way, shapes);
      if (budget < 256 || threads(spec, way) < 192) continue;
      BlockShape in_two_rounds = way;
      in_two_rounds.threads = 128;
      add_candidates(spec, in_two_rounds, shapes);
    }
  if (!suits_columns(spec) || spec.inputs[0].basis->nodes > most_plane_nodes) return shapes;
  for (const auto& [planes, block] : {std::pair(32, 64), {64, 64}, {64, 128}, {96, 128}, {128, 128}})
    add_candidates(
        spec, {.cells = planes / planes_a_cell(spec), .method = TensorMethod::columns_and_planes, .threads = block},
        shapes);
  return shapes;
}

void BlockShapes::add_candidates(const TermSpec& spec, const BlockShape& way, std::vector<BlockShape>& shapes) const {
  if (shared_bytes(spec, way) > gpu_.max_shared_bytes) return;
  for (const double register_share : {0.8, 0.95, 1.2})
    if (const BlockShape shape = with_residents(spec, way, register_share); std::ranges::count(shapes, shape) == 0)
      shapes.push_back(shape);
}

std::string BlockShapes::record(const TermSpec& spec, const BlockShape& shape) {
  tuned_[key_of(spec)] = shape;
  communicator_.together([&] {
    std::string text;
    for (const auto& [key, each] : tuned_) text += line_of(key, each) + "\n";
    const DiskCache cache;
    if (communicator_.is_root() && !cache.store(cache_key() + tuned_suffix, text))
      throw resource_error(fmt::format("cannot keep the tuned block shapes in '{}'", cache.folder().string()),
                           "Set LOBATTO_CACHE_DIR to a folder that you can write to.");
  });
  return line_of(key_of(spec), shape);
}

}  // namespace lobatto
