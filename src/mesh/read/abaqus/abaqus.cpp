#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <utility>

#include "base/archive.h"
#include "base/log.h"
#include "base/suggest.h"
#include "base/text.h"
#include "mesh/footprint.h"
#include "mesh/geometry/vectors.h"
#include "mesh/read/abaqus/abaqus_deck.h"
#include "mesh/read/abaqus/abaqus_instance.h"
#include "mesh/read/readers.h"
#include "mesh/read/unsolved.h"

namespace lobatto::foreign {
namespace {

/// An instance's node and element numbers are those of its part, plus this offset for every instance before it.
constexpr std::int64_t instance_stride = 1'000'000'000;

class AbaqusReader {
 public:
  explicit AbaqusReader(const MeshSource& source)
      : source_(source), file_(source.file.string()), deck_(file_, source.place), in_(deck_.in), whole_(deck_.whole) {}

  MeshSlice read() {
    for (Keyword keyword; in_.next_keyword(keyword);) follow(keyword);
    if (deck_.scope != &whole_)
      throw input_error(in_.place(), "the file ends inside a part or an instance",
                        "If it is cut off, copy it again. If not, add *END PART or *END INSTANCE.");
    if (deck_.offsets.empty()) place_lone_part();
    require_body();
    check_axisymmetry();
    check_sections(whole_, source_);
    if (!deck_.passed_over.empty())
      log::notice(fmt::format("{}: only the mesh is read, so these have no effect: {}", file_,
                              listed({deck_.passed_over.begin(), deck_.passed_over.end()})));
    return slice_of(std::move(whole_), file_);
  }

 private:
  void follow(const Keyword& keyword) {
    const std::string& name = keyword.name;
    if (keyword.role == Keyword::Role::section) return read_section(deck_, keyword);
    if (keyword.role == Keyword::Role::passed_over) deck_.passed_over.insert('*' + name);
    if (keyword.role == Keyword::Role::unsupported || (name == "instance" && keyword.has("instance")))
      throw input_error(keyword.place, fmt::format("*{} is not supported", name == "instance" ? "import" : name),
                        "Export the mesh with all its nodes and elements listed, as Abaqus/CAE does.");
    if (name == "node") return read_nodes(keyword);
    if (name == "element") return read_elements(keyword);
    if (name == "nset" || name == "elset") return read_set(deck_, keyword);
    if (name == "surface") return read_surface(deck_, keyword);
    if (name == "heading") return read_heading();
    if (name == "system") return read_system();
    if (name == "instance") return open_instance(keyword);
    if (name == "endinstance") return close_instance(keyword);
    if (name == "part") deck_.scope = &parts_[lower_case(keyword.needed("name"))];
    if (name == "endpart") deck_.scope = &whole_;
    if (name == "part" || name == "endpart") system_ = {};
    if (name == "assembly") deck_.own_offset = instance_stride * instance_stride;
  }

  /// Without instances, a single part is the model. Several parts would have no positions relative to each other.
  void place_lone_part() {
    std::erase_if(parts_, [](const auto& part) { return part.second.elements.empty(); });
    if (parts_.empty()) return;
    if (parts_.size() > 1 || !whole_.elements.empty())
      throw input_error({file_}, "the file has several parts, but no instances that say where they lie",
                        "Add an *ASSEMBLY with an *INSTANCE of each part.");
    add_instance({"", {}, std::move(parts_.begin()->second)}, deck_.own_offset, whole_);
  }

  /// Rigid faces and edges are tools that touch a body, unless there is nothing else.
  void require_body() {
    const auto has_body = [&] {
      return std::any_of(whole_.elements.begin(), whole_.elements.end(),
                         [](const AbaqusModel::Element& element) { return element.type->is_part_of_a_body(); });
    };
    const bool has_only_tools = !has_body();
    std::vector<std::string> others;
    for (auto& [name, type] : types_) {
      if (has_only_tools && type.layout)
        type.family = type.layout->dimension() == 2 ? AbaqusType::Family::shell : AbaqusType::Family::link;
      if (!type.is_part_of_a_body())
        deck_.passed_over.insert("elements of type " + others.emplace_back(in_quotes(name)));
    }
    if (whole_.elements.empty())
      throw input_error({file_}, "the file has no elements in its model", "Mesh the geometry before exporting it.");
    if (!has_body())
      throw input_error(
          {file_}, fmt::format("the file has only elements of type {}, which are not supported", one_of(others)),
          "Springs, masses, connectors and fluid networks make no body: mesh one with solid, plane or shell elements.");
  }

  /// Only the case can make the body axisymmetric. Without that, such elements would be solved as plane ones.
  void check_axisymmetry() const {
    const auto is_revolved = [](const AbaqusModel::Element& element) { return element.type->is_axisymmetric; };
    const auto revolved = std::ranges::find_if(whole_.elements, is_revolved);
    if (revolved == whole_.elements.end()) return;
    const auto other = std::ranges::find_if(whole_.elements, [&](const AbaqusModel::Element& element) {
      return element.type->is_part_of_a_body() && element.layout().dimension() > 1 && !is_revolved(element);
    });
    if (other != whole_.elements.end())
      return cannot_solve(source_, {file_, other->line},
                          fmt::format("element {} is not axisymmetric, and others are", other->number),
                          "Give all the cells axisymmetric types, such as CAX4; or give it to none.");
    if (source_.is_only_inspected)
      log::notice(file_ + ": the elements are axisymmetric, so a case needs `plane: axisymmetric`.");
    else if (!source_.axisymmetric)
      throw input_error(
          {file_, revolved->line}, "the elements are axisymmetric, but the case is not",
          "Give the case `plane: axisymmetric`. If a plane problem is meant, change the elements' type to CPS or CPE.");
  }

  void read_heading() {
    while (in_.next_data()) is_from_meshio_ = is_from_meshio_ || in_.fields()[0].starts_with("written by meshio");
  }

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
    if (keyword.has("system") && !keyword.says("system", "rectangular"))
      throw input_error(keyword.place, "nodes in cylindrical or spherical coordinates are not supported",
                        "Export them as x, y, z.");
    if (keyword.has("input")) in_.include(keyword["input"], keyword.place);
    AbaqusModel::Set* set =
        keyword.has("nset") ? &set_named(deck_.scope->node_sets, keyword.needed("nset"), keyword.place) : nullptr;
    for (const std::int64_t offset = deck_.offset_for(keyword); in_.next_data(); ++deck_.entities) {
      deck_.scope->node_numbers.push_back(offset + in_.number(0));
      deck_.scope->points.push_back(system_(point_at(1)));
      if (set != nullptr) set->members.push_back(deck_.scope->node_numbers.back());
    }
  }

  /// An assembly's element may name the nodes of instances.
  std::int64_t node_in(std::size_t field, const Keyword& keyword, std::int64_t offset) const {
    const std::string_view text = in_.fields()[field];
    if (deck_.offsets.empty() || text.find('.') == std::string_view::npos) return offset + in_.number(field);
    const AbaqusDeck::Reference reference = deck_.reference_in(field, keyword);
    return reference.set.empty() ? reference.number : in_.number(field);
  }

  /// They may go on over several lines. A beam may have one more, for its orientation.
  void read_nodes_of(const AbaqusModel::Element& element, const Keyword& keyword, std::int64_t offset) {
    constexpr std::size_t full_line = 16;
    const std::size_t needed = element.layout().size();
    const std::size_t on_first_line = in_.fields().size();
    const Place place = element.line > 0 ? Place{file_, element.line} : in_.place();
    std::size_t count = 0;
    for (std::size_t field = 1; count < needed; field = 0) {
      if (field == 0 && !in_.next_data()) break;
      for (; field < in_.fields().size(); ++field)
        if (count++ < needed) deck_.scope->element_nodes.push_back(node_in(field, keyword, offset));
    }
    if (count == needed ||
        (count == needed + 1 && element.type->family == AbaqusType::Family::beam && on_first_line > needed))
      return;
    // Past a short line, what is left over belongs to the next element.
    if (count > needed && (on_first_line > needed || on_first_line == full_line))
      throw input_error(place,
                        fmt::format("element {} has too many nodes: {}, where its type {} has {}",
                                    element.number - offset, count, in_quotes(keyword["type"]), needed),
                        "Remove the extra ones, or give the type that has them.");
    throw input_error(place, fmt::format("element {} does not have its {} nodes", element.number - offset, needed),
                      "If the file is cut off, copy it again. If not, check the element's type.");
  }

  void read_elements(const Keyword& keyword) {
    const auto [entry, is_new] = types_.try_emplace(keyword.needed("type"));
    if (is_new) entry->second = abaqus_type(entry->first, is_from_meshio_, keyword.place);
    const AbaqusType& type = entry->second;
    if (keyword.has("input")) in_.include(keyword["input"], keyword.place);
    AbaqusModel& model = *deck_.scope;
    AbaqusModel::Set* set =
        keyword.has("elset") ? &set_named(model.element_sets, keyword.needed("elset"), keyword.place) : nullptr;
    for (const std::int64_t offset = deck_.offset_for(keyword); in_.next_data(); ++deck_.entities) {
      model.elements.push_back({offset + in_.number(0), in_.line_of_main_file(), &type, model.element_nodes.size()});
      if (set != nullptr) set->members.push_back(model.elements.back().number);
      if (type.layout) read_nodes_of(model.elements.back(), keyword, offset);
    }
  }

  /// A shift, and then a turn about a line. Either may be absent.
  Placement read_placement() {
    Placement placement;
    if (!in_.next_data()) return placement;
    if (in_.fields().size() <= 3) {
      placement.origin = point_at(0);
      if (!in_.next_data()) return placement;
    }
    const Point pivot = point_at(0);
    if (const double angle = in_.real(6) * std::numbers::pi / 180; angle != 0)
      placement.turn(pivot, direction(difference(point_at(3), pivot)), angle);
    return placement;
  }

  /// An instance may have a mesh of its own, or more sets than its part.
  void open_instance(const Keyword& keyword) {
    const auto part = parts_.find(lower_case(keyword.needed("part")));
    if (part == parts_.end() || deck_.scope != &whole_)
      throw input_error(keyword.place,
                        deck_.scope == &whole_ ? fmt::format("there is no part {}", in_quotes(keyword["part"]))
                                               : "this instance is inside a part or another instance",
                        "Define and end the part first.");
    instance_ = {keyword.needed("name"), read_placement(), part->second};
    deck_.scope = &instance_.model;
  }

  void check_room(const AbaqusModel& model, const Place& place) {
    constexpr std::int64_t most_copies = 1000;
    for (const AbaqusModel::Element& element : model.elements)
      if (element.type->layout) footprint_.add(element.layout().shape(), element.layout().order(), 1);
    footprint_.require_room(place, "Use fewer instances, or a coarser mesh.");
    if (std::ssize(deck_.offsets) >= most_copies)
      throw input_error(place, fmt::format("the model is over the limit of {} instances", most_copies),
                        "Merge them into fewer parts.");
    deck_.entities += std::ssize(model.elements) + std::ssize(model.points);
    for (const AbaqusModel::Sets* sets : {&model.node_sets, &model.element_sets})
      for (const auto& entry : *sets) deck_.charge(100 + std::ssize(entry.second.members), place);
    for (const auto& entry : model.surfaces) deck_.charge(20 * std::ssize(entry.second.sides), place);
  }

  void close_instance(const Keyword& keyword) {
    AbaqusModel& model = instance_.model;
    const std::int64_t offset = instance_stride * std::ssize(deck_.offsets);
    if (deck_.scope != &model || deck_.offsets.contains(lower_case(instance_.name)))
      throw input_error(keyword.place, "this ends no instance, or one whose name is taken",
                        "Check the *INSTANCE above it.");
    check_room(model, keyword.place);
    deck_.offsets[lower_case(instance_.name)] = offset;
    deck_.scope = &whole_;

    AbaqusModel::Set& all = set_named(whole_.element_sets, instance_.name, keyword.place);
    for (const AbaqusModel::Element& element : model.elements) all.members.push_back(element.number + offset);
    add_instance(std::move(instance_), offset, whole_);
  }

  const MeshSource& source_;
  std::string file_;
  AbaqusDeck deck_;
  AbaqusLines& in_;
  AbaqusModel& whole_;
  std::map<std::string, AbaqusType> types_;
  std::map<std::string, AbaqusModel> parts_;
  AbaqusInstance instance_;
  Placement system_;
  Footprint footprint_;
  bool is_from_meshio_ = false;
};

/// What every rank's slice must have.
void share_names(MeshSlice& slice, const Communicator& communicator) {
  broadcast_listed(communicator, [&](Archive& archive) {
    archive(slice.file, slice.group_names, slice.group_origins);
    for (MeshSlice::NodeSet& set : archive.sized(slice.node_sets)) archive(set.name, set.made_from);
    for (Group& group : archive.sized(slice.unread_groups))
      archive(group.name, group.origin, group.fault.cause, group.fault.remedy);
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
