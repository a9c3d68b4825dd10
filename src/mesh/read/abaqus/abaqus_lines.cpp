#include "mesh/read/abaqus/abaqus_lines.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <utility>

#include "base/suggest.h"
#include "base/text.h"
#include "base/text_stream.h"
#include "mesh/read/slice.h"

namespace lobatto::foreign {
namespace {

constexpr std::string_view no_parameters = "*PARAMETER is not supported: write the number itself.";

std::string squeezed(std::string_view text) {
  std::string name = lower_case(text);
  std::erase_if(name, [](char letter) { return letter == ' ' || letter == '\t'; });
  return name;
}

bool is_include(std::string_view line) {
  if (!line.starts_with('*')) return false;
  const std::string name = squeezed(line.substr(1, line.find(',') - 1));
  return name.size() >= 3 && std::string_view("include").starts_with(name);
}

/// At the commas that are outside quotes.
void split_fields(std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  bool is_quoted = false;
  for (std::size_t first = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size() && line[at] == '"') is_quoted = !is_quoted;
    if (at < line.size() && (is_quoted || line[at] != ',')) continue;
    fields.push_back(trimmed(line.substr(first, at - first)));
    first = at + 1;
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

}  // namespace

struct AbaqusLines::Source {
  Source(const std::string& file, const Place& named_at) : place{file}, stream(file, "mesh file", named_at) {}

  Place place;
  TextStream stream;
  std::string text{};
  std::size_t at = 0;

  bool read_line(std::string& line) {
    constexpr std::size_t longest_line = 1 << 20;
    std::size_t end = text.find('\n', at);
    for (bool has_more = true; end == std::string::npos && has_more; end = text.find('\n')) {
      text.erase(0, std::exchange(at, 0));
      if (text.size() > longest_line)
        throw input_error({place.file, place.line + 1}, "this line is longer than the limit of 1 MiB",
                          "Check that it is the right file.");
      has_more = stream.read(text);
    }
    if (at >= text.size()) return false;
    end = std::min(end, text.size());
    line = trimmed(std::string_view(text).substr(at, end - at));
    at = std::min(end + 1, text.size());
    ++place.line;
    return true;
  }
};

AbaqusLines::AbaqusLines(const std::string& file, const Place& named_at) {
  sources_.push_back(std::make_unique<Source>(file, named_at));
}

AbaqusLines::~AbaqusLines() = default;

Place AbaqusLines::place() const { return sources_.back()->place; }

int AbaqusLines::line_of_main_file() const { return sources_.size() == 1 ? sources_.front()->place.line : 0; }

void AbaqusLines::include(std::string name, const Place& place) {
  constexpr std::size_t deepest = 16;
  constexpr std::size_t most = 10'000;
  if (sources_.size() > deepest || included_.size() >= most)
    throw input_error(place, fmt::format("files are included more than {} deep, or more than {} times", deepest, most),
                      "Check that none includes itself.");
  std::replace(name.begin(), name.end(), '\\', '/');
  for (const std::string& beside : {sources_.front()->place.file, place.file}) {
    const std::filesystem::path file = std::filesystem::path(beside).parent_path() / name;
    if (std::error_code absent; !std::filesystem::is_regular_file(file, absent)) continue;
    sources_.push_back(std::make_unique<Source>(file.string(), place));
    included_.push_back(file.string());
    return;
  }
  throw input_error(place, fmt::format("the included file {} is not there", in_quotes(name)),
                    "Put it beside the main file.");
}

/// The next that is neither blank nor a comment.
bool AbaqusLines::read_line() {
  for (;;) {
    while (sources_.back()->read_line(line_)) {
      if (!line_.empty() && !line_.starts_with("**")) return true;
      has_passed_blank_line_ = has_passed_blank_line_ || line_.empty();
    }
    if (sources_.size() == 1) return false;
    sources_.pop_back();
  }
}

bool AbaqusLines::peek() {
  while (!is_pending_ && read_line()) {
    is_pending_ = true;
    if (!is_include(line_)) break;
    const Keyword keyword = read_keyword();
    include(keyword.needed("input"), keyword.place);
  }
  return is_pending_;
}

Keyword AbaqusLines::read_keyword() {
  Keyword keyword{place(), {}, {}};
  std::string text = line_.substr(1);
  is_pending_ = has_passed_blank_line_ = false;
  while (text.ends_with(',') && read_line()) {
    // The comma may be a stray one before the data.
    is_pending_ = line_.starts_with('*') || (line_.find('=') == std::string::npos &&
                                             !is_bare_parameter(squeezed(line_.substr(0, line_.find(',')))));
    if (is_pending_) break;
    text += line_;
  }
  split_fields(text, fields_);
  for (const std::string_view field : fields_) {
    const std::size_t sign = std::min(field.find('='), field.size());
    std::string value = as_utf8(trimmed(field.substr(std::min(sign + 1, field.size()))));
    std::erase(value, '"');
    if (keyword.name.empty())
      keyword.name = squeezed(field);
    else
      keyword.parameters[squeezed(field.substr(0, sign))] = value;
  }
  fields_.clear();
  spell_out(keyword);
  return keyword;
}

bool AbaqusLines::next_keyword(Keyword& keyword) {
  while (peek() && !line_.starts_with('*')) is_pending_ = false;
  if (!is_pending_) return false;
  keyword = read_keyword();
  return true;
}

bool AbaqusLines::next_data(Commas commas) {
  do {
    fields_.clear();
    if (!peek() || line_.starts_with('*')) return false;
    split_fields(line_, fields_);
    is_pending_ = false;
  } while (fields_.empty() && commas == Commas::are_blank);
  return true;
}

std::int64_t AbaqusLines::number(std::size_t field) const {
  const std::string_view text = field < fields_.size() ? fields_[field] : "";
  std::int64_t value = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, value).ptr != end || value < 1 || value > largest_number)
    throw input_error(place(), fmt::format("{} is not the number of a node or an element", in_quotes(text)),
                      text.starts_with('<')
                          ? std::string(no_parameters)
                          : fmt::format("Write whole numbers from 1 to {}, with commas between them.", largest_number));
  return value;
}

std::optional<double> AbaqusLines::real_if_any(std::size_t field) const {
  if (field >= fields_.size() || fields_[field].empty()) return 0;
  std::string text(fields_[field].substr(fields_[field].starts_with('+') ? 1 : 0));
  std::replace_if(
      text.begin(), text.end(), [](char letter) { return letter == 'd' || letter == 'D'; }, 'e');
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, fault] = std::from_chars(text.data(), end, value);
  if (fault != std::errc() || stop != end || !(std::abs(value) < MeshSlice::furthest)) return std::nullopt;
  return value;
}

double AbaqusLines::real(std::size_t field) const {
  if (const std::optional<double> value = real_if_any(field)) return *value;
  throw input_error(place(), fmt::format("{} is not a coordinate", in_quotes(fields_[field])),
                    fields_[field].starts_with('<') ? no_parameters : "Write plain numbers, with commas between them.");
}

}  // namespace lobatto::foreign
