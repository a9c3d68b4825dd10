#include "results/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "base/threads.h"
#include "io/csv.h"
#include "io/output_file.h"
#include "mesh/geometry/vectors.h"
#include "model/sampling/place_points.h"

namespace lobatto {
namespace {

/// Checks that each name is a valid and distinct file name on any file system.
void check_sample_names(const std::vector<SamplesEntry>& entries) {
  constexpr std::size_t longest_name = 200;
  std::map<std::string, std::string> taken{{"history", "history"}};
  for (const SamplesEntry& entry : entries) {
    const std::string& name = entry.name;
    if (name.empty() || name.size() > longest_name || name.front() == '.' ||
        name.find_first_of("/\\") != std::string::npos || std::any_of(name.begin(), name.end(), is_control))
      throw input_error(entry.source.place, fmt::format("the samples' name {} cannot be a file's", in_quotes(name)),
                        fmt::format("Use at most {} bytes, with no slash, and no '.' first.", longest_name));
    if (const auto [earlier, is_new] = taken.emplace(lower_case(name), name); !is_new)
      throw input_error(entry.source.place,
                        fmt::format("the samples {} would replace {}.csv", in_quotes(name), earlier->second),
                        "Choose another name.");
  }
}

/// This rank's points of a line; a short line is on rank 0 alone. `distances` receives their distances from its start.
PointTable points_of_line(const SamplesEntry& entry, const Mesh& mesh, std::vector<double>& distances) {
  constexpr std::int64_t least_per_rank = 1 << 14;
  const Place& place = entry.source.place;
  const Point from = plus_scaled({}, entry.source.scale, point_in_space(mesh, entry.from, place, "`from`"));
  const Point to = plus_scaled({}, entry.source.scale, point_in_space(mesh, entry.to, place, "`to`"));
  const std::int64_t per_rank = std::max<std::int64_t>(least_per_rank, entry.count / mesh.communicator.size() + 1);
  const std::int64_t first = per_rank * mesh.communicator.rank();
  PointTable table;
  table.place = place;
  for (std::int64_t i = first; i < std::min<std::int64_t>(first + per_rank, entry.count); ++i) {
    const double part = static_cast<double>(i) / std::max(entry.count - 1, 1);
    table.positions.push_back(
        {std::lerp(from[0], to[0], part), std::lerp(from[1], to[1], part), std::lerp(from[2], to[2], part)});
    distances.push_back(part * length_of(difference(to, from)));
  }
  return table;
}

std::string column_name(const Field& field, int component) {
  return field.name + (field.components == 1 ? "" : component_suffix(component, field.components));
}

/// Truncates the file to `size` bytes, since a run that was stopped may have written more after its checkpoint.
void truncate_samples(const std::filesystem::path& file, std::int64_t size) {
  std::error_code failure;
  if (std::filesystem::file_size(file, failure) < static_cast<std::uintmax_t>(size) || failure)
    throw input_error({file.string()}, "the samples of the earlier steps are lost", "Run the case from its beginning.");
  std::filesystem::resize_file(file, size, failure);
  if (failure) throw write_error(file, failure);
}

}  // namespace

struct Samples::Set {
  std::string name;
  PointTable table;
  bool is_line = false;
  std::vector<double> distances;
  PlacedPoints placed;
};

Samples::Samples(const std::vector<SamplesEntry>& entries, const Mesh& mesh, std::vector<Field> fields,
                 std::string time_name)
    : mesh_(&mesh), fields_(std::move(fields)), time_name_(std::move(time_name)) {
  if (entries.empty()) return;
  check_sample_names(entries);
  for (const Field& field : fields_) width_ += field.reported_components;
  const PointLocator locator(mesh);
  for (const SamplesEntry& entry : entries) {
    const PointSource& source = entry.source;
    const bool is_line = source.file.empty();
    std::vector<double> distances;
    PointTable table =
        is_line ? points_of_line(entry, mesh, distances)
                : read_point_file(mesh.communicator, source.file, source.place,
                                  {.dimension = mesh.space_dimension, .scale = source.scale, .labels = true});
    const std::string what = fmt::format("in the samples {}, the point", in_quotes(entry.name));
    PlacedPoints placed = place_points(locator, table, {what, source.skips_outside});
    sets_.push_back({entry.name, std::move(table), is_line, std::move(distances), std::move(placed)});
  }
}

Samples::~Samples() = default;

std::string Samples::header(const Set& set, bool is_series) const {
  std::string line = (is_series ? "step," + time_name_ + ',' : "") + (set.table.has_labels ? "name," : "");
  line += std::string_view("x,y,z").substr(0, 2 * mesh_->space_dimension - 1);
  if (set.is_line) line += ",distance";
  for (const Field& field : fields_)
    for (int component = 0; component < field.reported_components; ++component)
      line += ',' + csv_cell(column_name(field, component));
  return line + '\n';
}

/// [point][column], for the points in this rank's cells.
std::vector<double> Samples::evaluate(const Set& set, const NodalValues& solution) const {
  constexpr std::size_t most_points = 64;  // bounds a sampler's tables
  const std::span<const PlacedPoints::Held> held = set.placed.held();
  std::vector<double> values(held.size() * width_);
  std::vector<std::size_t> starts;  // of the runs of points in one cell
  for (std::size_t i = 0; i < held.size(); ++i)
    if (i == 0 || held[i].block != held[i - 1].block || held[i].cell != held[i - 1].cell ||
        i - starts.back() == most_points)
      starts.push_back(i);
  starts.push_back(held.size());
  for_each_index(std::ssize(starts) - 1, 64, [&](std::int64_t run) {
    const std::size_t first = starts[run];
    const int block = held[first].block;
    const int cell = held[first].cell;
    std::vector<Point> references;
    for (std::size_t i = first; i < starts[run + 1]; ++i) references.push_back(held[i].reference);
    double* columns = &values[first * width_];
    for (const Field& field : fields_) {
      FieldSampler sampler(field, solution, block, references);
      const std::span<const double> sample = sampler(cell);
      for (std::size_t point = 0; point < references.size(); ++point)
        std::copy_n(&sample[point * field.components], field.reported_components, columns + point * width_);
      columns += field.reported_components;
    }
  });
  return values;
}

void Samples::append_rows(const Set& set, const std::string& lead, std::span<const double> values,
                          const AppendBytes& append) const {
  constexpr std::size_t batch_bytes = 1 << 20;
  std::string text;
  const auto add = [&text](double number) { fmt::format_to(std::back_inserter(text), "{},", number); };
  for (std::size_t point = 0; point < set.table.positions.size(); ++point) {
    if (!set.placed.was_found(point)) continue;
    text += lead;
    if (set.table.has_labels) text += csv_cell(set.table.labels[point]) + ',';
    std::for_each_n(set.table.positions[point].begin(), mesh_->space_dimension, add);
    if (set.is_line) add(set.distances[point]);
    std::for_each_n(values.data() + point * width_, width_, add);
    text.back() = '\n';
    if (text.size() >= batch_bytes) append(std::exchange(text, {}));
  }
  append(text);
}

void Samples::write(const std::filesystem::path& folder, const NodalValues& solution, std::optional<int> step,
                    std::vector<std::int64_t>& sizes) const {
  const Communicator& communicator = mesh_->communicator;
  const std::string lead = step ? fmt::format("{},{},", *step, solution.time) : "";
  sizes.resize(sets_.size());
  for (std::size_t i = 0; i < sets_.size(); ++i) {
    const Set& set = sets_[i];
    const std::filesystem::path file = folder / (set.name + ".csv");
    std::vector<double> values;
    communicator.together([&] {
      values = evaluate(set, solution);
      if (communicator.is_root() && sizes[i] == 0) write_file(file, header(set, step.has_value()));
      if (communicator.is_root() && sizes[i] > 0) truncate_samples(file, sizes[i]);
    });
    values = set.placed.to_requesters(values, width_);
    sizes[i] = append_in_rank_order(file, communicator,
                                    [&](const AppendBytes& append) { append_rows(set, lead, values, append); });
  }
}

}  // namespace lobatto
