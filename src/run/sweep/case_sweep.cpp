#include "run/sweep/case_sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "backends/jit/disk_cache.h"
#include "base/repeated_notices.h"
#include "base/suggest.h"
#include "base/text.h"
#include "input/overrides.h"
#include "results/restart/input_files.h"
#include "run/case_schema.h"
#include "run/sweep/document_forms.h"
#include "run/sweep/signatures.h"

namespace lobatto {
namespace {

/// More is likely to be a mistake, and their check alone would take minutes.
constexpr double most_points = 100'000;

bool is_within(const std::string& key, const std::string& whole) {
  return key == whole || key.starts_with(whole + '.');
}

void check_axis(const Value& axis, const std::vector<std::string>& overrides) {
  const std::vector<std::string> steps = split(axis.key, '.');
  if (std::ranges::count(steps, "") > 0 || std::ranges::any_of(axis.key, is_control) ||
      lower_case(steps.front()) == "sweep")
    throw input_error(axis.place, fmt::format("{} is no key to sweep", in_quotes(axis.key)),
                      "Write a key as for --set, such as parameters.h or materials.0.conductivity.");
  if (axis.kind != Value::Kind::list || axis.children.empty())
    throw input_error(axis.place, fmt::format("in sweep, {} has no list of values", in_quotes(axis.key)),
                      "Give each key, with dots between its parts, a list of one value or more. For one: `sweep: "
                      "{parameters.h: [500, 1000]}`.");
  for (const std::string& assignment : overrides)
    if (is_within(assignment.substr(0, assignment.find('=')), axis.key))
      throw input_error({"--set " + assignment}, fmt::format("{} is swept, so this would change nothing", axis.key),
                        fmt::format("To take it out of the sweep, add --set sweep.{}=null.", axis.key));
}

/// Otherwise the later key would undo the earlier one, and the table would show values that no point had.
void check_overlaps(const std::vector<Value>& axes) {
  for (auto later = axes.begin(); later != axes.end(); ++later)
    for (auto earlier = axes.begin(); earlier != later; ++earlier)
      if (is_within(earlier->key, later->key))
        throw input_error(later->place, fmt::format("in sweep, {} would replace {}", later->key, earlier->key),
                          "Put the whole before its part.");
}

std::size_t count_points(const Value& axes) {
  double count = 1;
  for (const Value& axis : axes.children) count *= static_cast<double>(axis.children.size());
  if (count <= most_points) return static_cast<std::size_t>(count);
  throw input_error(axes.place, fmt::format("the sweep has {:.0f} points", count),
                    fmt::format("Every combination is a point. Keep to {:.0f}.", most_points));
}

/// A place without a line marks a value as overridden, so that a parameter that no expression uses is noticed. It is
/// printed as the place with the line would be.
void mark_as_overridden(Value& value) {
  if (value.place.line > 0) value.place = {fmt::format("{}:{}", value.place.file, value.place.line)};
  for (Value& child : value.children) mark_as_overridden(child);
}

/// Gives each distinct text the number of the first point that had it.
class FirstPoints {
 public:
  std::size_t operator()(const std::string& text, std::size_t point) {
    return first_.emplace(digest(text), point).first->second;
  }

 private:
  std::map<std::string, std::size_t> first_;
};

}  // namespace

bool CaseSweep::is_in(const CaseDocument& document) { return document.root.find("sweep") != nullptr; }

CaseSweep::CaseSweep(CaseSource source, CaseDocument document, const std::vector<std::string>& overrides,
                     const Communicator& communicator)
    : source_(std::move(source)),
      document_(std::move(document)),
      axes_(document_.root["sweep"]),
      communicator_(communicator) {
  std::erase_if(document_.root.children, [](const Value& member) { return member.key == "sweep"; });
  communicator_.together([&] {
    if (axes_.kind != Value::Kind::map)
      throw input_error(axes_.place, "sweep is not a map from keys to lists of values",
                        "Write, for one, `sweep: {parameters.h: [500, 1000], degree: [2, 3]}`.");
    for (const Value& axis : axes_.children) check_axis(axis, overrides);
    check_overlaps(axes_.children);
    likeness_.resize(count_points(axes_));
  });
  log::drop_repeated_notices();
  validate_points();
}

void CaseSweep::validate_points() {
  FirstPoints meshes, degrees, fits, file_lists;
  std::set<std::filesystem::path> known_files;
  for (std::size_t point = 0; point < size(); ++point) {
    const StagedCase input = case_at(point);
    likeness_[point] = {meshes(mesh_signature(input), point), degrees(degree_signature(input), point),
                        fits(fit_signature(input), point)};
    const bool has_new_files = file_lists(files_signature(input), point) == point;
    communicator_.together([&] {
      if (!has_new_files || !communicator_.is_root()) return;
      for (InputFile& file : files_read_by(input))
        if (known_files.insert(file.path).second) input_files_.push_back(std::move(file));
    });
  }
}

const Value& CaseSweep::value_at(std::size_t point, std::size_t axis) const {
  const std::vector<Value>& axes = axes_.children;
  for (std::size_t later = axis + 1; later < axes.size(); ++later) point /= axes[later].children.size();
  return axes[axis].children[point % axes[axis].children.size()];
}

StagedCase CaseSweep::case_at(std::size_t point) const {
  StagedCase input;
  communicator_.together([&] {
    CaseDocument document = document_;
    try {
      // A stage may copy a key of the top level in order to change a part of it, so the top level is changed first.
      for (const bool in_stages : {false, true})
        for (std::size_t axis = 0; axis < axes_.children.size(); ++axis) {
          const std::string& key = axes_.children[axis].key;
          if (lower_case(key).starts_with("stages.") != in_stages) continue;
          Value value = value_at(point, axis);
          mark_as_overridden(value);
          replace_value(document.root, case_schema(), key, value, value.place);
        }
      input = complete_staged_case(std::move(document), source_);
    } catch (const Error& error) {
      throw error_at(point, error);
    }
  });
  return input;
}

std::vector<std::size_t> CaseSweep::order_of_solving() const {
  std::vector<std::size_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [this](std::size_t point) {
    return std::tuple{likeness_[point].mesh, likeness_[point].degree, point};
  });
  return order;
}

std::vector<std::string> CaseSweep::keys() const {
  std::vector<std::string> names;
  for (const Value& axis : axes_.children) names.push_back(axis.key);
  return names;
}

std::vector<std::string> CaseSweep::json_values(std::size_t point) const {
  std::vector<std::string> values;
  for (std::size_t axis = 0; axis < axes_.children.size(); ++axis) values.push_back(json_text(value_at(point, axis)));
  return values;
}

std::string CaseSweep::settings_of(std::size_t point) const {
  std::string text;
  for (std::size_t axis = 0; axis < axes_.children.size(); ++axis)
    text += fmt::format("{}{}={}", axis > 0 ? ", " : "", axes_.children[axis].key, json_text(value_at(point, axis)));
  return text;
}

Error CaseSweep::error_at(std::size_t point, const Error& error) const {
  return {error.status(), error.place(), fmt::format("point {} ({}): {}", point + 1, settings_of(point), error.cause()),
          error.remedy()};
}

Value CaseSweep::whole_document() const {
  Value root = document_.root;
  root.children.push_back(axes_);
  return root;
}

std::string CaseSweep::completed_text() const {
  Value root = whole_document();
  for (std::string* path : paths_in(root, source_.folder)) *path = (source_.folder / *path).string();
  return document_text(root);
}

std::string CaseSweep::fingerprint() const {
  Value root = whole_document();
  std::erase_if(root.children, [](const Value& member) { return member.key == "checkpoint"; });
  for (std::string* path : paths_in(root, source_.folder)) *path = std::filesystem::path(*path).filename().string();
  std::string whole = digest(json_text(root));
  for (const InputFile& file : input_files_) whole = digest_with_file(std::move(whole), file.path);
  return whole;
}

}  // namespace lobatto
