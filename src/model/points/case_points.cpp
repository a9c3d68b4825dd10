#include "model/points/case_points.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "base/log.h"
#include "mesh/geometry/vectors.h"
#include "model/points/path_boundary.h"
#include "model/sampling/place_points.h"

namespace lobatto {
namespace {

/// One quantity of an entry. It is a column of the entry's file, or one value for all its points, or absent.
struct PointQuantity {
  std::string column;
  std::optional<Expression> value;
  bool is_signed = true;
  bool is_in_file = false;
  std::vector<double> held{};  ///< the column's values at this rank's points

  bool ramps = false;  ///< it is multiplied by t

  bool is_given() const { return is_in_file || value; }
  bool varies() const { return ramps || (value && !value->is_constant()); }
};

/// Indices into PointQuantities. Indices 0 to 2 are the load's components.
enum PointQuantityIndex { of_ground = 3, of_ambient, of_mass };
using PointQuantities = std::array<PointQuantity, 6>;

PointQuantities quantities_of(const PointsEntry& entry, const PointKeys& keys, const Mesh& mesh) {
  if (keys.load_columns.size() > 1 && !entry.load.empty() && std::ssize(entry.load) != mesh.dimension)
    throw input_error(
        entry.load[0].place(),
        fmt::format("the {} has {} components, but the mesh is {}D", keys.load, entry.load.size(), mesh.dimension),
        "Give one for each dimension.");
  PointQuantities all;
  for (std::size_t i = 0; i < keys.load_columns.size(); ++i) all[i].column = keys.load_columns[i];
  for (std::size_t i = 0; i < entry.load.size(); ++i) all[i].value = entry.load[i];
  all[of_ground] = {.column = keys.ground, .value = entry.ground, .is_signed = false};
  all[of_ambient] = {.column = keys.ambient, .value = entry.ambient};
  all[of_mass] = {.column = keys.mass, .value = entry.mass, .is_signed = false};
  return all;
}

double value_in_time(const Expression& expression, double time, bool is_signed = true) {
  const double value = expression({}, time);
  if (std::isfinite(value) && (is_signed || value >= 0)) return value;
  throw input_error(expression.place(),
                    fmt::format("the point's {} is {:g} at t = {:g}", expression.key(), value, time),
                    is_signed ? "It must be finite at all times." : "It must be finite, and never negative.");
}

PointTable table_of_one_point(const PointsEntry& entry, const Mesh& mesh, double time) {
  std::vector<double> coordinates;
  for (const Expression& coordinate : entry.at)
    coordinates.push_back(entry.source.scale * value_in_time(coordinate, time));
  const Point at = point_in_space(mesh, coordinates, entry.source.place, "the point");
  PointTable table;
  table.place = entry.source.place;
  if (mesh.communicator.rank() == 0) table.positions = {at};
  return table;
}

PointTable table_of_file(const PointsEntry& entry, const Mesh& mesh, const PointQuantities& quantities) {
  PointColumns wanted{mesh.space_dimension, entry.source.scale};
  for (const PointQuantity& quantity : quantities)
    if (!quantity.column.empty()) wanted.optional.push_back(quantity.column);
  return read_point_file(mesh.communicator, entry.source.file, entry.source.place, wanted);
}

/// `must_vanish` is for the out-of-plane component of a force on a 2D mesh.
void check_point_column(const PointQuantity& quantity, const PointTable& table, bool must_vanish) {
  if (quantity.value)
    throw input_error(
        quantity.value->place(),
        fmt::format("{} is given here, and the file has the column {} too", quantity.value->key(), quantity.column),
        "Keep one of the two.");
  const std::vector<double>& values = table.columns.at(quantity.column);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] < 0 && !quantity.is_signed)
      throw input_error(table.place_of(i), fmt::format("the {} is {:g}", quantity.column, values[i]),
                        "It cannot be negative.");
    if (values[i] != 0 && must_vanish)
      throw input_error(table.place_of(i), fmt::format("{} is {:g}, but the mesh is 2D", quantity.column, values[i]),
                        "A plane solid takes fx and fy alone.");
  }
}

void check_given(const PointQuantities& quantities, const PointsEntry& entry, const PointKeys& keys) {
  if (quantities[of_ambient].is_given() && !quantities[of_ground].is_given())
    throw input_error(entry.source.place, fmt::format("these points have an {}, but no {}", keys.ambient, keys.ground),
                      fmt::format("Give the {} to that {}, or remove it.", keys.ground, keys.ambient));
  if (std::any_of(quantities.begin(), quantities.end(), std::mem_fn(&PointQuantity::is_given))) return;
  throw input_error(
      entry.source.place, "nothing acts at these points",
      fmt::format("Give {}{}.", keys.in_words, entry.at.empty() ? ", here or in the file's columns" : ""));
}

std::vector<PointItem> items_at(const PlacedPoints& placed, const PointTable& table) {
  std::vector<double> given;
  given.reserve(3 * table.positions.size());
  for (const Point& at : table.positions) given.insert(given.end(), at.begin(), at.end());
  const std::vector<double> held = placed.to_owners(given, 3);
  std::vector<PointItem> items(placed.held().size());
  for (std::size_t i = 0; i < items.size(); ++i)
    items[i] = {placed.held()[i], {held[3 * i], held[3 * i + 1], held[3 * i + 2]}};
  return items;
}

}  // namespace

struct CasePoints::Entry {
  Entry(const PointsEntry& entry, const PointKeys& keys, const PointLocator& locator, Acceleration on_masses)
      : given(entry),
        quantities(quantities_of(entry, keys, locator.mesh())),
        moves(!all_constant(entry.at)),
        acceleration(std::move(on_masses)) {
    const Mesh& mesh = locator.mesh();
    const PointTable table =
        entry.at.empty() ? table_of_file(entry, mesh, quantities) : table_of_one_point(entry, mesh, 0);
    for (int i = 0; i < std::ssize(quantities); ++i) {
      PointQuantity& quantity = quantities[i];
      quantity.is_in_file = table.columns.contains(quantity.column);
      if (quantity.is_in_file)
        mesh.communicator.together([&] { check_point_column(quantity, table, i == 2 && mesh.dimension < 3); });
      if (quantity.value) value_in_time(*quantity.value, 0, quantity.is_signed);
    }
    check_given(quantities, entry, keys);
    const PlacedPoints placed =
        place_points(locator, table, {.skip_outside = entry.source.skips_outside, .quiet = moves});
    at_rest = items_at(placed, table);
    if (moves) {
      const auto [lower, upper] = bounding_box(mesh);
      notice_distance = 1e-7 * length_of(difference(upper, lower));
    }
    for (PointQuantity& quantity : quantities)
      if (quantity.is_in_file) quantity.held = placed.to_owners(table.columns.at(quantity.column));
  }

  /// Whether any quantity that this role takes passes the test.
  bool any_of(PointRole role, bool (PointQuantity::*test)() const) const {
    const auto passes = [&](int i) { return (quantities[i].*test)(); };
    if (role != PointRole::load) return passes(role == PointRole::ground ? of_ground : of_mass);
    return passes(0) || passes(1) || passes(2) || (acceleration && passes(of_mass)) ||
           (quantities[of_ambient].is_given() && (passes(of_ambient) || passes(of_ground)));
  }
  bool has(PointRole role) const { return any_of(role, &PointQuantity::is_given); }

  /// The moving point at this time, on the rank that has its cell; empty on the others.
  std::vector<PointItem> moved_to(double time, const CasePoints& all) const {
    const PointLocator& locator = given.source.skips_outside ? all.boundary().locator() : *all.locator_;
    const Communicator& communicator = locator.mesh().communicator;
    const PointTable table = table_of_one_point(given, locator.mesh(), time);
    std::vector<Location> locations = locator.locate(table.positions);
    Location location = locations.empty() ? Location{} : locations.front();
    communicator.broadcast(location);
    if (!location.found() && !given.source.skips_outside)
      place_points(locator, table, {fmt::format("at t = {:g}, the point", time)});  // throws the Error
    const PathStatus status = given.source.skips_outside
                                  ? all.boundary().status(given, {&time, 1}, {&location, 1}).front()
                                  : PathStatus::active;
    const bool is_active = status == PathStatus::active;
    if (status != PathStatus::inactive && location.distance > notice_distance &&
        !std::exchange(is_active ? has_logged_move : has_logged_skip, true))
      log::notice(fmt::format("{}:{}: at t = {:g}, the point is {:.2g} outside the mesh, and is {}", table.place.file,
                              table.place.line, time, location.distance, is_active ? "moved onto it" : "skipped"));
    return is_active ? items_at(PlacedPoints(communicator, locations), table) : std::vector<PointItem>();
  }

  std::vector<PointItem> items(PointRole role, const CasePoints& all, double time) const {
    std::vector<PointItem> points = moves ? moved_to(time, all) : at_rest;
    std::array<double, std::tuple_size_v<PointQuantities>> values{};
    for (std::size_t k = 0; k < values.size(); ++k)
      if (quantities[k].value) values[k] = value_in_time(*quantities[k].value, time, quantities[k].is_signed);
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t k = 0; k < values.size(); ++k)
        if (quantities[k].is_in_file) values[k] = quantities[k].held[i];
      points[i].numbers =
          role == PointRole::load
              ? Point{(quantities[0].ramps ? time : 1) * values[0] + values[of_ground] * values[of_ambient], values[1],
                      values[2]}
              : Point{values[role == PointRole::ground ? of_ground : of_mass], values[of_ambient]};
      if (role == PointRole::load && acceleration)
        points[i].numbers = plus_scaled(points[i].numbers, values[of_mass], acceleration(points[i].at));
    }
    return points;
  }

  PointsEntry given;
  PointQuantities quantities;
  bool moves;
  Acceleration acceleration;
  std::vector<PointItem> at_rest;  ///< the points at t = 0
  double notice_distance = 0;      ///< a moving point nearer than this to the mesh gets no notice
  mutable bool has_logged_move = false, has_logged_skip = false;
};

CasePoints::CasePoints(const Case& input, const std::vector<PointsEntry>& entries, const PointKeys& keys,
                       const Mesh& mesh, const Acceleration& acceleration)
    : given_(entries) {
  if (entries.empty()) return;
  locator_ = std::make_shared<const PointLocator>(mesh);
  for (const PointsEntry& entry : entries)
    entries_.push_back(std::make_shared<const Entry>(entry, keys, *locator_, acceleration));
  const auto may_leave = [](const auto& entry) { return entry->moves && entry->given.source.skips_outside; };
  if (std::any_of(entries_.begin(), entries_.end(), may_leave))
    boundary_ = std::make_shared<const PathBoundary>(mesh, input.time.end);
  if (has(PointRole::mass) && !input.study.is_among({"modal", "transient", "harmonic"}) && !acceleration)
    log::notice("masses at points count only in dynamics, or under `gravity` or `spin`");
}

const PointLocator& CasePoints::locator() const { return boundary_ ? boundary_->locator() : *locator_; }

std::optional<Place> CasePoints::place_without_ambient() const {
  for (const auto& entry : entries_)
    if (entry->has(PointRole::ground) && !entry->quantities[of_ambient].is_given()) return entry->given.source.place;
  return std::nullopt;
}

void CasePoints::subtract_from_ambients(double datum) {
  for (auto& shared : entries_) {
    if (datum == 0 || !shared->has(PointRole::ground)) continue;
    Entry entry = *shared;
    PointQuantity& ambient = entry.quantities[of_ambient];
    for (double& value : ambient.held) value -= datum;
    if (!ambient.is_in_file) ambient.value = ambient.value.value_or(Expression()).minus(datum);
    shared = std::make_shared<const Entry>(std::move(entry));
  }
}

void CasePoints::ramp_loads() {
  for (auto& shared : entries_) {
    Entry entry = *shared;
    entry.quantities[0].ramps = entry.quantities[0].is_given();
    shared = std::make_shared<const Entry>(std::move(entry));
  }
}

bool CasePoints::has(PointRole role) const {
  return std::any_of(entries_.begin(), entries_.end(), [&](const auto& entry) { return entry->has(role); });
}

bool CasePoints::varies_at_rest(PointRole role) const {
  return std::any_of(entries_.begin(), entries_.end(),
                     [&](const auto& entry) { return !entry->moves && entry->any_of(role, &PointQuantity::varies); });
}

int CasePoints::moving_count(PointRole role) const {
  return static_cast<int>(std::count_if(entries_.begin(), entries_.end(),
                                        [&](const auto& entry) { return entry->moves && entry->has(role); }));
}

double CasePoints::count(bool in_operator) const {
  if (entries_.empty()) return 0;
  double here = 0;
  for (const auto& entry : entries_)
    if ((entry->has(PointRole::ground) || entry->has(PointRole::mass)) == in_operator)
      here += static_cast<double>(entry->at_rest.size());
  return mesh().communicator.sum(here);
}

std::vector<PointItem> CasePoints::items(PointRole role, bool moving, double time) const {
  std::vector<PointItem> all;
  for (const auto& entry : entries_) {
    if (entry->moves != moving || !entry->has(role)) continue;
    const std::vector<PointItem> more = entry->items(role, *this, time);
    all.insert(all.end(), more.begin(), more.end());
  }
  const auto by_cell = [](const PointItem& a, const PointItem& b) {
    return std::tie(a.place.block, a.place.cell) < std::tie(b.place.block, b.place.cell);
  };
  if (!std::is_sorted(all.begin(), all.end(), by_cell)) std::stable_sort(all.begin(), all.end(), by_cell);
  return all;
}

std::vector<PointItem> CasePoints::anchors() const {
  std::vector<PointItem> all;
  for (const bool moving : {false, true})
    for (const PointItem& item : items(PointRole::ground, moving, 0))
      if (item.numbers[0] > 0) all.push_back(item);
  return all;
}

}  // namespace lobatto
