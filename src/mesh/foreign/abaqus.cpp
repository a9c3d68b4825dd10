#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <set>
#include <utility>

#include "base/archive.h"
#include "base/log.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/text_stream.h"
#include "mesh/footprint.h"
#include "mesh/foreign/abaqus_elements.h"
#include "mesh/foreign/abaqus_instance.h"
#include "mesh/foreign/abaqus_lines.h"
#include "mesh/foreign/abaqus_model.h"
#include "mesh/foreign/readers.h"
#include "mesh/vectors.h"

namespace lobatto::foreign {
namespace {

/// Each instance's numbers are those of its part, plus so much for every instance before it.
constexpr std::int64_t instance_stride = 1'000'000'000;

bool is_among(const std::string& name, std::string_view names) {
  const std::vector<std::string> list = split(names, ' ');
  return std::find(list.begin(), list.end(), name) != list.end();
}

class AbaqusReader {
 public:
  explicit AbaqusReader(const MeshSource& source) : file_(source.file.string()), in_(file_, source.place) {}

  MeshSlice read() {
    for (Keyword keyword; in_.next_keyword(keyword);) follow(keyword);
    if (scope_ != &whole_)
      throw input_error(in_.place(), "the file ends inside a part or an instance", "Copy it again.");
    if (whole_.elements.empty())
      throw input_error(
          {file_}, "the file has no elements in its model",
          parts_.empty() ? "Mesh the geometry before exporting it." : "Put an *INSTANCE of each part in it.");
    if (!passed_over_.empty())
      log::notice(fmt::format("{}: only the mesh is read, so these have no effect: {}", file_,
                              listed({passed_over_.begin(), passed_over_.end()})));
    return slice_of(std::move(whole_), file_);
  }

 private:
  using Sets = AbaqusModel::Sets;

  void follow(const Keyword& keyword) {
    const std::string& name = keyword.name;
    if (name == "node") return read_nodes(keyword);
    if (name == "element") return read_elements(keyword);
    if (name == "nset") return read_set(keyword, scope_->node_sets, keyword.needed("nset"));
    if (name == "elset") return read_set(keyword, scope_->element_sets, keyword.needed("elset"));
    if (name == "surface") return read_surface(keyword);
    if (name == "system") return read_system();
    if (name == "instance") return open_instance(keyword);
    if (name == "endinstance") return close_instance(keyword);
    if (name == "part") scope_ = &parts_[lower_case(keyword.needed("name"))];
    if (name == "endpart") scope_ = &whole_;
    if (name == "part" || name == "endpart") system_ = {};
    if (name == "assembly") own_offset_ = instance_stride * instance_stride;
    if (is_among(name, "tie equation mpc contactpair embeddedelement")) passed_over_.insert('*' + name);
    if (is_among(name, "ngen nfill ncopy nmap elgen elcopy import"))
      throw input_error(keyword.place, fmt::format("*{} is not supported", name),
                        "Export the mesh with all its nodes and elements listed, as Abaqus/CAE does.");
  }

  /// What is added to the numbers under this keyword.
  std::int64_t offset_for(const Keyword& keyword) const {
    if (!keyword.has("instance")) return scope_ == &whole_ ? own_offset_ : 0;
    const auto found = offsets_.find(lower_case(keyword["instance"]));
    if (found == offsets_.end())
      throw input_error(keyword.place, fmt::format("there is no instance {}", in_quotes(keyword["instance"])),
                        "Define it before its sets.");
    return found->second;
  }

  static AbaqusModel::Set& set_named(Sets& sets, const std::string& name, const Place& place) {
    return sets.try_emplace(lower_case(name), AbaqusModel::Set{name, {}, place}).first->second;
  }

  /// Ranges, sets of sets and instances could make a short file fill any memory.
  void charge(std::int64_t members, const Place& place) {
    if ((members_ += members) > most_members())
      throw input_error(
          place, fmt::format("the sets are over the limit of {} members for a mesh of this size", most_members()),
          "Remove those that the case does not use.");
  }
  std::int64_t most_members() const { return 4'000'000 + 100 * entities_; }

  Point point_at(std::size_t field) const { return {in_.real(field), in_.real(field + 1), in_.real(field + 2)}; }

  Point direction(const Point& vector) const {
    if (!(length_of(vector) > 0)) throw input_error(in_.place(), "these points give no direction", "Move them apart.");
    return unit_vector(vector);
  }

  void read_system() {
    system_ = {};
    if (!in_.next_data()) return;
    system_.origin = point_at(0);
    if (in_.fields().size() <= 3) return;
    auto& [x, y, z] = system_.axes;
    x = direction(difference(point_at(3), system_.origin));
    if (in_.next_data()) z = direction(cross(x, difference(point_at(0), system_.origin)));
    y = direction(cross(z, x));
    x = cross(y, z);
  }

  void read_nodes(const Keyword& keyword) {
    if (keyword.has("system") && lower_case(keyword["system"]) != "r")
      throw input_error(keyword.place, "the nodes are in cylindrical or spherical coordinates",
                        "Export them as x, y, z.");
    if (keyword.has("input")) in_.include(keyword["input"], keyword.place);
    AbaqusModel::Set* set =
        keyword.has("nset") ? &set_named(scope_->node_sets, keyword.needed("nset"), keyword.place) : nullptr;
    for (const std::int64_t offset = offset_for(keyword); in_.next_data(); ++entities_) {
      scope_->node_numbers.push_back(offset + in_.number(0));
      scope_->points.push_back(system_(point_at(1)));
      if (set != nullptr) set->members.push_back(scope_->node_numbers.back());
    }
  }

  /// They may go on over several lines. A beam may have one more, for its orientation.
  void read_nodes_of(const AbaqusModel::Element& element, std::int64_t offset) {
    const std::size_t needed = element.layout->size();
    std::size_t count = 0;
    for (std::size_t field = 1; count < needed; field = 0) {
      if (field == 0 && !in_.next_data()) break;
      for (; field < in_.fields().size(); ++field)
        if (count++ < needed) scope_->element_nodes.push_back(offset + in_.number(field));
    }
    if (count != needed && !(count == needed + 1 && element.layout->dimension() == 1))
      throw input_error(element.line > 0 ? Place{file_, element.line} : in_.place(),
                        fmt::format("element {} does not have its {} nodes", element.number - offset, needed),
                        "If the file is cut off, copy it again. If not, check the element's type.");
  }

  void read_elements(const Keyword& keyword) {
    const std::string type = keyword.needed("type");
    const auto [entry, is_new] = layouts_.try_emplace(type);
    if (is_new) entry->second = abaqus_layout(type, keyword.place);
    const ElementLayout* layout = entry->second ? &*entry->second : nullptr;
    if (layout == nullptr) passed_over_.insert("elements of type " + in_quotes(type));
    if (keyword.has("input")) in_.include(keyword["input"], keyword.place);
    AbaqusModel::Set* set =
        keyword.has("elset") ? &set_named(scope_->element_sets, keyword.needed("elset"), keyword.place) : nullptr;
    for (const std::int64_t offset = offset_for(keyword); in_.next_data(); ++entities_) {
      scope_->elements.push_back(
          {offset + in_.number(0), in_.line_of_main_file(), layout, scope_->element_nodes.size()});
      if (set != nullptr) set->members.push_back(scope_->elements.back().number);
      if (layout != nullptr) read_nodes_of(scope_->elements.back(), offset);
    }
  }

  /// A number, NAME.NUMBER in an instance, or else the name of a set.
  struct Reference {
    std::int64_t number = 0;
    std::string set;
  };
  Reference reference_in(std::size_t field, const Keyword& keyword) const {
    const std::string_view given = in_.fields()[field];
    if (std::all_of(given.begin(), given.end(), is_digit)) return {offset_for(keyword) + in_.number(field), {}};
    std::string text = lower_case(as_utf8(given));
    std::erase(text, '"');
    const std::size_t dot = text.rfind('.');
    const std::string last = text.substr(dot + 1);
    if (const auto instance = offsets_.find(text.substr(0, dot)); instance != offsets_.end() && !last.empty() &&
                                                                  last.size() < 10 &&
                                                                  std::all_of(last.begin(), last.end(), is_digit))
      return {instance->second + std::stoll(last), {}};
    return {0, keyword.has("instance") ? lower_case(keyword["instance"]) + '.' + text : text};
  }

  const AbaqusModel::Set& earlier_set(const Sets& sets, const std::string& key) const {
    const auto found = sets.find(key);
    if (found == sets.end())
      throw input_error(in_.place(), fmt::format("there is no set {}", in_quotes(key)), "Define it before it is used.");
    return found->second;
  }

  void add_range(AbaqusModel::Set& set, std::int64_t offset) {
    const std::int64_t first = in_.number(0);
    const std::int64_t last = in_.number(1);
    const std::int64_t step = in_.fields().size() > 2 ? in_.number(2) : 1;
    charge(std::max<std::int64_t>(last - first, 0) / step, in_.place());
    for (std::int64_t number = first; number <= last; number += step) set.members.push_back(offset + number);
    set.may_lack = true;
  }

  void add_member(AbaqusModel::Set& set, const Sets& sets, const Reference& reference) {
    if (reference.set.empty()) return set.members.push_back(reference.number);
    const AbaqusModel::Set& other = earlier_set(sets, reference.set);
    if (&other == &set) return;
    charge(std::ssize(other.members), in_.place());
    set.members.insert(set.members.end(), other.members.begin(), other.members.end());
    set.may_lack = set.may_lack || other.may_lack;
  }

  void read_set(const Keyword& keyword, Sets& sets, const std::string& name) {
    if (keyword.name == "nset" && keyword.has("elset"))
      throw input_error(keyword.place, "*nset with elset= is not supported",
                        "List the nodes, or name the element set in the case.");
    AbaqusModel::Set& set = set_named(sets, name, keyword.place);
    set.is_internal = keyword.has("internal");
    const bool has_ranges = keyword.has("generate") || keyword.has("gen");
    while (in_.next_data()) {
      if (has_ranges) add_range(set, offset_for(keyword));
      for (std::size_t field = 0; !has_ranges && field < in_.fields().size(); ++field)
        if (!in_.fields()[field].empty()) add_member(set, sets, reference_in(field, keyword));
    }
  }

  void read_surface(const Keyword& keyword) {
    const std::string name = keyword.needed("name");
    const std::string type = keyword.has("type") ? lower_case(keyword["type"]) : "element";
    if (type == "node") {
      AbaqusModel::Set& set = set_named(scope_->node_sets, name, keyword.place);
      while (in_.next_data()) add_member(set, scope_->node_sets, reference_in(0, keyword));
    } else if (type == "element" && !keyword.has("combine")) {
      AbaqusModel::Surface& surface =
          scope_->surfaces.try_emplace(lower_case(name), AbaqusModel::Surface{name, {}}).first->second;
      while (in_.next_data()) {
        Reference reference = reference_in(0, keyword);
        surface.sides.push_back({std::move(reference.set), reference.number,
                                 in_.fields().size() > 1 ? lower_case(in_.fields()[1]) : "", in_.place()});
      }
    } else {
      passed_over_.insert("the surface " + in_quotes(name));
    }
  }

  /// A shift, and then a turn about a line.
  Placement read_placement() {
    Placement placement;
    if (in_.next_data()) placement.origin = point_at(0);
    if (!in_.next_data()) return placement;
    const Point pivot = point_at(0);
    const Point axis = direction(difference(point_at(3), pivot));
    placement.turn(pivot, axis, in_.real(6) * std::numbers::pi / 180);
    return placement;
  }

  /// An instance may have a mesh of its own, or more sets than its part.
  void open_instance(const Keyword& keyword) {
    const auto part = parts_.find(lower_case(keyword.needed("part")));
    if (part == parts_.end() || scope_ != &whole_)
      throw input_error(keyword.place,
                        scope_ == &whole_ ? fmt::format("there is no part {}", in_quotes(keyword["part"]))
                                          : "this instance is inside a part or another instance",
                        "Define and end the part first.");
    instance_ = {keyword.needed("name"), read_placement(), part->second};
    scope_ = &instance_.model;
  }

  void check_room(const AbaqusModel& model, const Place& place) {
    constexpr std::int64_t most_copies = 1000;
    for (const AbaqusModel::Element& element : model.elements)
      if (element.layout != nullptr) footprint_.add(element.layout->shape(), element.layout->order(), 1);
    footprint_.require_room(place, "Use fewer instances, or a coarser mesh.");
    if (std::ssize(offsets_) >= most_copies)
      throw input_error(place, fmt::format("the model is over the limit of {} instances", most_copies),
                        "Merge them into fewer parts.");
    entities_ += std::ssize(model.elements) + std::ssize(model.points);
    for (const Sets* sets : {&model.node_sets, &model.element_sets})
      for (const auto& entry : *sets) charge(100 + std::ssize(entry.second.members), place);
    for (const auto& entry : model.surfaces) charge(20 * std::ssize(entry.second.sides), place);
  }

  void close_instance(const Keyword& keyword) {
    AbaqusModel& model = instance_.model;
    const std::int64_t offset = instance_stride * std::ssize(offsets_);
    if (scope_ != &model || offsets_.contains(lower_case(instance_.name)))
      throw input_error(keyword.place, "this ends no instance, or one whose name is taken",
                        "Check the *INSTANCE above it.");
    check_room(model, keyword.place);
    offsets_[lower_case(instance_.name)] = offset;
    scope_ = &whole_;

    AbaqusModel::Set& all = set_named(whole_.element_sets, instance_.name, keyword.place);
    for (const AbaqusModel::Element& element : model.elements) all.members.push_back(element.number + offset);
    add_instance(std::move(instance_), offset, whole_);
  }

  std::string file_;
  AbaqusLines in_;
  std::map<std::string, std::optional<ElementLayout>> layouts_;
  std::map<std::string, AbaqusModel> parts_;
  AbaqusInstance instance_;
  AbaqusModel whole_;
  AbaqusModel* scope_ = &whole_;
  Placement system_;
  std::map<std::string, std::int64_t> offsets_;  ///< of the instances
  std::int64_t own_offset_ = 0;                  ///< of what an assembly has outside them
  std::int64_t entities_ = 0;
  std::int64_t members_ = 0;
  Footprint footprint_;
  std::set<std::string> passed_over_;
};

/// What every rank's slice must have.
void share_names(MeshSlice& slice, const Communicator& communicator) {
  broadcast_listed(communicator, [&](Archive& archive) {
    archive(slice.file, slice.group_names);
    for (MeshSlice::NodeSet& set : archive.sized(slice.node_sets)) archive(set.name, set.tag);
  });
}

}  // namespace

MeshSlice read_abaqus(const MeshSource& source, const Communicator& communicator) {
  MeshSlice slice;
  communicator.together([&] {
    if (communicator.is_root()) slice = AbaqusReader(source).read();
  });
  share_names(slice, communicator);
  return slice;
}

std::vector<std::string> abaqus_includes(const MeshSource& source) {
  AbaqusLines lines(source.file.string(), source.place);
  for (Keyword keyword; lines.next_keyword(keyword);)
    if ((keyword.name == "node" || keyword.name == "element") && keyword.has("input"))
      lines.include(keyword["input"], keyword.place);
  return lines.included_files();
}

}  // namespace lobatto::foreign
