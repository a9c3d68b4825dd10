// Builds a Value from yaml-cpp's events. yaml-cpp's own nodes would hide duplicate keys, and do not support merge keys.
#include <fmt/core.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "base/text.h"
#include "input/document.h"
#include "input/typing_faults.h"

namespace lobatto {
namespace {

constexpr std::size_t most_values = 200'000;
constexpr std::size_t most_text = 4 << 20;

Value node(Value::Kind kind, Place place) {
  Value value;
  value.kind = kind;
  value.place = std::move(place);
  return value;
}

/// Replaces each `<<` by those members of its maps that are not there yet, and refuses duplicate keys.
void resolve_keys(Value& map, std::vector<Value> merges) {
  std::map<std::string, std::size_t> index_of;
  for (std::size_t i = 0; i < map.children.size(); ++i) {
    const auto [first, is_new] = index_of.emplace(map.children[i].key, i);
    if (!is_new) throw duplicate_key(map.children[first->second], map.children[i]);
  }
  for (Value& source : merges) {
    if (source.kind != Value::Kind::map)
      throw input_error(source.place, "<< merges only maps", "Write <<: *name, where &name marks a map.");
    for (Value& member : source.children) {
      member.merged = true;
      if (index_of.emplace(member.key, map.children.size()).second) map.children.push_back(std::move(member));
    }
  }
}

class Builder final : public YAML::EventHandler {
 public:
  explicit Builder(const SourceText& source) : source_(source) {}

  Value& root() { return root_; }

  /// Where the innermost bracket that is still open was opened.
  std::optional<Place> open_bracket() const {
    return in_brackets() ? std::optional(open_.back().value.place) : std::nullopt;
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    document_start_ = source_.place(mark.line);
    if (++documents_ > 2) throw another_document();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(counted(node(Value::Kind::nothing, source_.place_of_nothing(mark.line, mark.column))), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Value value = tagged(Value::Kind::scalar, mark, tag);
    value.text = text;
    value.quoted = tag != "?";
    check_scalar(value, awaits_key(), in_brackets());
    add(counted(std::move(value)), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const Place place = source_.place(mark.line);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw input_error(place, "an alias is inside the value that it refers to", "Refer only to finished values.");
    count(found->second, place, open_.size());
    Value copy = found->second;
    copy.place = place;
    add(std::move(copy), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(tagged(Value::Kind::list, mark, tag), anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(tagged(Value::Kind::map, mark, tag), anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  /// A list or map that is being read.
  struct Open {
    Value value;
    YAML::anchor_t anchor;
    bool in_brackets;
    std::optional<Value> key;  ///< a key whose value has not been read yet
    std::vector<Value> merges;
  };

  bool in_brackets() const { return !open_.empty() && open_.back().in_brackets; }
  bool awaits_key() const { return !open_.empty() && open_.back().value.kind == Value::Kind::map && !open_.back().key; }

  Error another_document() const {
    return input_error(
        document_start_, "a second YAML document starts here, and a case is one document",
        "Remove the '---', or put each case in a file of its own. With no '---', check the indentation.");
  }

  Value tagged(Value::Kind kind, const YAML::Mark& mark, const std::string& tag) const {
    if (documents_ > 1) throw another_document();
    if (tag.size() > 1 && !tag.starts_with("tag:yaml.org,2002:"))
      throw input_error(source_.place(mark.line), fmt::format("the YAML tag {} is not supported", in_quotes(tag)),
                        "Remove it, or put quotes around a text that starts with '!'.");
    return node(kind, source_.place(mark.line));
  }

  /// Counts a value against the limits on size and depth, before it is copied.
  void count(const Value& value, const Place& place, std::size_t depth) {
    if (depth > deepest_document) throw nested_too_deep(place);
    text_size_ += value.key.size() + value.text.size();
    if (++values_ > most_values || text_size_ > most_text)
      throw input_error(place,
                        fmt::format("with its aliases expanded, the case is over the limit of {} values or {} MiB",
                                    most_values, most_text >> 20),
                        "Use fewer aliases inside anchors.");
    for (const Value& child : value.children) count(child, place, depth + 1);
  }

  Value counted(Value value) {
    count(value, value.place, open_.size());
    return value;
  }

  void open(Value value, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    open_.push_back({counted(std::move(value)), anchor, style == YAML::EmitterStyle::Flow, {}, {}});
  }

  void close() {
    Open finished = std::move(open_.back());
    open_.pop_back();
    if (finished.value.kind == Value::Kind::map) resolve_keys(finished.value, std::move(finished.merges));
    add(std::move(finished.value), finished.anchor);
  }

  void add(Value value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count(value, value.place, 0);
      anchors_[anchor] = value;
    }
    if (open_.empty()) {
      if (documents_ == 1) root_ = std::move(value);
    } else if (open_.back().value.kind == Value::Kind::list) {
      value.key.clear();
      open_.back().value.children.push_back(std::move(value));
    } else {
      add_to_map(open_.back(), std::move(value));
    }
  }

  static void add_to_map(Open& map, Value value) {
    if (!map.key) {
      if (value.kind != Value::Kind::scalar)
        throw input_error(value.place, "a key is missing, or is not a name",
                          "Write `key: value`. Put quotes around a value that holds ',', '?' or ':'.");
      map.key = std::move(value);
      return;
    }
    const Value key = *std::exchange(map.key, std::nullopt);
    value.key = key.text;
    value.place = key.place;
    std::vector<Value>& members = map.value.children;
    if (map.in_brackets && !members.empty()) check_for_decimal_comma(members.back(), value);
    if (key.text != "<<" || key.quoted)
      members.push_back(std::move(value));
    else if (value.kind == Value::Kind::list)
      std::move(value.children.begin(), value.children.end(), std::back_inserter(map.merges));
    else
      map.merges.push_back(std::move(value));
  }

  const SourceText& source_;
  Value root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Value> anchors_;
  Place document_start_;
  int documents_ = 0;  ///< an empty second document is only a closing '---'
  std::size_t values_ = 0;
  std::size_t text_size_ = 0;
};

}  // namespace

Value parse_document(const std::string& text, const Place& origin) {
  // yaml-cpp may hold a whole bracketed list in memory before the builder can count its entries.
  if (std::count(text.begin(), text.end(), ',') > std::ptrdiff_t{most_values})
    throw input_error(origin, fmt::format("the case is over the limit of {} values", most_values),
                      "Check that it is the right file.");
  const SourceText source(text, origin);
  source.check_layout();
  Builder builder(source);
  // yaml-cpp reports a quote that is never closed only if the text does not end in a newline.
  std::istringstream stream(text.substr(0, text.find_last_not_of(" \t\n") + 1));
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) continue;
  } catch (const YAML::Exception& fault) {
    throw source.syntax_error(fault.msg, fault.mark.line, fault.mark.column, builder.open_bracket());
  }
  return std::move(builder.root());
}

}  // namespace lobatto
