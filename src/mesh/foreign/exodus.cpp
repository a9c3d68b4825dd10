#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/exchange.h"
#include "base/suggest.h"
#include "base/text.h"
#include "mesh/foreign/element_layout.h"
#include "mesh/foreign/netcdf_file.h"
#include "mesh/foreign/readers.h"

namespace lobatto::foreign {
namespace {

struct ExodusFamily {
  std::string_view prefix;
  Shape shape;
  std::string_view nodes;
  std::string_view sides;
};

constexpr std::string_view quadrilateral_nodes = "1 2 3 4 12 23 34 41 1234";

constexpr ExodusFamily exodus_families[] = {
    {"hex", Shape::hexahedron,
     "1 2 3 4 5 6 7 8 12 23 34 41 15 26 37 48 56 67 78 85 12345678 1234 5678 1458 2367 1256 3478",
     "1265 2376 3487 1584 1432 5678"},
    {"tet", Shape::tetrahedron, "1 2 3 4 12 23 31 14 24 34", "124 234 143 132"},
    {"wedge", Shape::prism, "1 2 3 4 5 6 12 23 31 14 25 36 45 56 64 1245 2356 1346", "1254 2365 1463 132 456"},
    {"pyr", Shape::pyramid, "1 2 3 4 5 12 23 34 41 15 25 35 45 1234", "125 235 345 415 1432"},
    {"quad", Shape::quadrilateral, quadrilateral_nodes, "12 23 34 41"},
    {"shell", Shape::quadrilateral, quadrilateral_nodes, "12 23 34 41"},
    {"tri", Shape::triangle, "1 2 3 12 23 31", "12 23 31"},
    {"bar", Shape::line, "1 2 12", "1 2"},
    {"beam", Shape::line, "1 2 12", "1 2"},
    {"truss", Shape::line, "1 2 12", "1 2"},
    {"edge", Shape::line, "1 2 12", "1 2"},
    {"sphere", Shape::point, "1", ""},
    {"circle", Shape::point, "1", ""}};

/// Blocks, or sets of one kind, as the format names their lists.
struct SetKind {
  const char* count;
  const char* prefix;
  const char* unnamed;
};
constexpr SetKind element_blocks{"num_el_blk", "eb", "block"};
constexpr SetKind side_sets{"num_side_sets", "ss", "sideset"};
constexpr SetKind element_sets{"num_elem_sets", "els", "elementset"};
constexpr SetKind node_sets{"num_node_sets", "ns", "nodeset"};

/// An element's side that is in a set; side 0 is the element itself.
struct SideOfElement {
  std::int64_t element = 0;  ///< from 0
  std::int64_t side = 0;
  int label = 0;
};

class ExodusReader {
 public:
  ExodusReader(const std::string& name, std::string_view bytes, const Communicator& communicator)
      : file_(name, bytes), communicator_(communicator), space_dimension_(file_.dimension("num_dim")) {
    slice_.file = name;
    if (space_dimension_ < 1 || space_dimension_ > 3)
      throw input_error({name}, "this netCDF or HDF5 file is not an Exodus II mesh", "Export the mesh as Exodus II.");
    if (file_.has("num_nodes_global") || file_.has("el_blk_cnt_global"))
      throw input_error({name}, "this is one part of a mesh that was split into files", "Join them with SEACAS's epu.");
    read_nodes();
    read_blocks();
    read_sets(side_sets, "num_side_ss", "elem_ss", "side_ss");
    read_sets(element_sets, "num_ele_els", "elem_els", nullptr);
    read_node_sets();
  }

  /// The sides that this rank has read, by the rank that has their element.
  Mail<SideOfElement> take_sides() { return std::move(sides_); }

  void add_side(const SideOfElement& member) {
    const Block& block = *std::partition_point(blocks_.begin(), blocks_.end(),
                                               [&](const Block& other) { return other.end <= member.element; });
    const ElementLayout& layout = block.layout;
    const std::size_t at = member.element - block.first_here;
    const auto nodes = std::span(block.nodes).subspan(at * layout.size(), layout.size());
    const ElementLayout::Mark mark{block.numbers[at], 0, member.label};
    if (member.side < 0 || member.side > block.whole_sides + layout.sides())
      throw file_.damaged(fmt::format("a side set has side {} of element {}", member.side, mark.number));
    if (member.side <= block.whole_sides)
      layout.add_element(nodes, mark, slice_);
    else
      layout.add_side(nodes, static_cast<int>(member.side) - block.whole_sides, mark, slice_);
  }

  MeshSlice take() { return std::move(slice_); }

 private:
  /// A block of which this rank has some elements.
  struct Block {
    ElementLayout layout;
    int whole_sides = 0;  ///< a shell's first two sides are its faces
    std::int64_t first_here = 0, end = 0;
    std::vector<std::int64_t> nodes, numbers;
  };
  struct Share {
    std::int64_t first = 0, count = 0;
  };

  std::int64_t per_rank(std::int64_t total) const { return total / communicator_.size() + 1; }
  Share share_of(std::int64_t total) const {
    const std::int64_t first = std::min(per_rank(total) * communicator_.rank(), total);
    return {first, std::min(per_rank(total), total - first)};
  }
  std::vector<std::int64_t> share_of_list(const std::string& variable, std::int64_t total) const {
    const Share share = share_of(total);
    return share.count == 0 ? std::vector<std::int64_t>() : file_.integers(variable, {share.first}, {share.count});
  }

  void read_nodes() {
    const auto [first, count] = share_of(file_.dimension("num_nodes"));
    for (int axis = 0; axis < space_dimension_; ++axis) {
      const std::vector<double> values = file_.has("coord")
                                             ? file_.reals("coord", {axis, first}, {1, count})
                                             : file_.reals(fmt::format("coord{}", "xyz"[axis]), {first}, {count});
      slice_.points.resize(count);
      for (std::int64_t node = 0; node < count; ++node) {
        if (!(std::abs(values[node]) < MeshSlice::furthest))
          throw file_.damaged(fmt::format("node {} has the coordinate {}", first + node + 1, values[node]));
        slice_.points[node][axis] = values[node];
      }
    }
    slice_.node_numbers.resize(count);
    std::iota(slice_.node_numbers.begin(), slice_.node_numbers.end(), first + 1);
  }

  /// The ID and the name of a block or set, counted from 0.
  std::pair<std::int64_t, std::string> identity(const SetKind& kind, std::int64_t index) const {
    return {file_.integers(fmt::format("{}_prop1", kind.prefix), {index}, {1}).front(),
            file_.text_row(fmt::format("{}_names", kind.prefix), index)};
  }

  /// A label for a group that may have these dimensions. Blocks and sets have IDs of their own, so where an earlier
  /// group has this one as its tag, it gets a spare tag and is known by name.
  int add_group(const SetKind& kind, std::int64_t index, int lowest, int highest) {
    const auto [id, name] = identity(kind, index);
    const int label = ++labels_;
    for (int dimension = lowest; dimension <= highest; ++dimension) {
      const auto is_free = [&](std::int64_t tag) {
        return tag > 0 && tag <= INT_MAX && !slice_.group_names.contains({dimension, static_cast<int>(tag)});
      };
      const bool keeps_id = is_free(id);
      while (!keeps_id && !is_free(spare_tag_)) ++spare_tag_;
      const int tag = keeps_id ? static_cast<int>(id) : spare_tag_;
      slice_.group_tags[{dimension, label}] = {tag};
      slice_.group_names[{dimension, tag}] = keeps_id || !name.empty() ? name : fmt::format("{}_{}", kind.unnamed, id);
    }
    return label;
  }

  Block block_of_type(const std::string& type, std::int64_t nodes) const {
    for (const ExodusFamily& family : exodus_families) {
      if (!lower_case(type).starts_with(family.prefix)) continue;
      const bool is_shell = family.prefix == "shell" || (family.prefix == "tri" && space_dimension_ == 3);
      if (auto layout = ElementLayout::of(family.shape, family.nodes, nodes, family.sides))
        return {std::move(*layout), is_shell ? 2 : 0, 0, 0, {}, {}};
    }
    throw input_error({slice_.file},
                      fmt::format("elements of type {} with {} nodes are not supported", in_quotes(type), nodes),
                      "Export linear or quadratic ones, such as HEX8, HEX20, HEX27, TETRA4, TETRA10, QUAD4 or TRI6.");
  }

  void read_blocks() {
    elements_ = file_.dimension("num_elem");
    const Share mine = share_of(elements_);
    std::int64_t start = 0;
    for (std::int64_t index = 0; index < file_.dimension(element_blocks.count); ++index) {
      const std::int64_t count = file_.dimension(fmt::format("num_el_in_blk{}", index + 1));
      if (count == 0) continue;
      const std::string connect = fmt::format("connect{}", index + 1);
      const std::int64_t width = file_.dimension(fmt::format("num_nod_per_el{}", index + 1));
      Block block = block_of_type(file_.attribute(connect, "elem_type"), width);
      const int label = add_group(element_blocks, index, block.layout.dimension(), block.layout.dimension());
      top_dimension_ = std::max(top_dimension_, block.layout.dimension());
      block.first_here = std::max(start, mine.first);
      block.end = std::min(start + count, mine.first + mine.count);
      if (const std::int64_t here = block.end - block.first_here; here > 0) {
        block.nodes = file_.integers(connect, {block.first_here - start, 0}, {here, width});
        block.numbers.resize(here);
        std::iota(block.numbers.begin(), block.numbers.end(), block.first_here + 1);
        if (file_.has("elem_num_map")) block.numbers = file_.integers("elem_num_map", {block.first_here}, {here});
        for (std::int64_t i = 0; i < here; ++i)
          block.layout.add_element(std::span(block.nodes).subspan(i * width, width), {block.numbers[i], 0, label},
                                   slice_);
        blocks_.push_back(std::move(block));
      }
      start += count;
    }
    if (start != elements_)
      throw file_.damaged(fmt::format("the file claims {} elements, but its blocks have {}", elements_, start));
  }

  void read_sets(const SetKind& kind, const char* size, const char* elements, const char* sides) {
    for (std::int64_t index = 0; index < file_.dimension(kind.count); ++index) {
      const std::int64_t count = file_.dimension(fmt::format("{}{}", size, index + 1));
      if (count == 0) continue;
      const int label = add_group(kind, index, 0, sides ? 2 : 3);
      const std::vector<std::int64_t> owners = share_of_list(fmt::format("{}{}", elements, index + 1), count);
      const std::vector<std::int64_t> numbers = sides ? share_of_list(fmt::format("{}{}", sides, index + 1), count)
                                                      : std::vector<std::int64_t>(owners.size());
      for (std::size_t i = 0; i < owners.size(); ++i) {
        if (owners[i] < 1 || owners[i] > elements_ || (sides && numbers[i] < 1))
          throw file_.damaged(fmt::format("a set has side {} of element {}", numbers[i], owners[i]));
        sides_[static_cast<int>((owners[i] - 1) / per_rank(elements_))].push_back({owners[i] - 1, numbers[i], label});
      }
    }
  }

  void read_node_sets() {
    for (std::int64_t index = 0; index < file_.dimension(node_sets.count); ++index) {
      const std::int64_t count = file_.dimension(fmt::format("num_nod_ns{}", index + 1));
      if (count == 0) continue;
      const auto [id, name] = identity(node_sets, index);
      const auto tag = static_cast<int>(id > 0 && id <= INT_MAX ? id : 0);
      bool is_taken = false;
      for (int dimension = 0; dimension < top_dimension_; ++dimension)
        is_taken = is_taken || slice_.group_names.contains({dimension, tag});
      slice_.node_sets.push_back({name.empty() ? fmt::format("{}_{}", node_sets.unnamed, id) : name, is_taken ? 0 : tag,
                                  share_of_list(fmt::format("node_ns{}", index + 1), count)});
    }
  }

  NetcdfFile file_;
  Communicator communicator_;
  std::int64_t space_dimension_;
  std::int64_t elements_ = 0;
  int top_dimension_ = 0;
  int labels_ = 0;
  int spare_tag_ = 1'000'000'001;
  std::vector<Block> blocks_;
  Mail<SideOfElement> sides_;
  MeshSlice slice_;
};

}  // namespace

MeshSlice read_exodus(const std::string& file, std::string_view bytes, const Communicator& communicator) {
  std::optional<ExodusReader> reader;
  communicator.together([&] { reader.emplace(file, bytes, communicator); });
  const std::vector<SideOfElement> sides = deliver(communicator, reader->take_sides());
  communicator.together([&] {
    for (const SideOfElement& side : sides) reader->add_side(side);
  });
  return reader->take();
}

}  // namespace lobatto::foreign
