#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/exchange.h"
#include "base/log.h"
#include "base/text.h"
#include "mesh/groups.h"
#include "mesh/read/exodus/exodus_elements.h"
#include "mesh/read/exodus/netcdf_file.h"
#include "mesh/read/readers.h"
#include "mesh/read/unsolved.h"

namespace lobatto::foreign {
namespace {

/// Blocks, or sets of one kind, as the format names their lists.
struct SetLists {
  const char* count;
  const char* prefix;
  GroupOrigin::Kind kind;
};
constexpr SetLists element_blocks{"num_el_blk", "eb", GroupOrigin::Kind::block};
constexpr SetLists side_sets{"num_side_sets", "ss", GroupOrigin::Kind::side_set};
constexpr SetLists element_sets{"num_elem_sets", "els", GroupOrigin::Kind::element_set};
constexpr SetLists node_sets{"num_node_sets", "ns", GroupOrigin::Kind::node_set};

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
      throw input_error(
          {name}, "this netCDF or HDF5 file is not an Exodus II mesh",
          "MED, CGNS and other such formats are not supported: export the mesh as Exodus II, or for Gmsh.");
    if (is_piece())
      throw input_error({name}, "this is one part of a mesh that was split into files", "Join them with SEACAS's epu.");
    read_nodes();
    read_blocks();
    if (top_dimension_ == 0)
      throw input_error({name}, elements_ == 0 ? "the file has no elements" : "the file's elements are all points",
                        "Mesh the geometry, and put its cells in a block before exporting it.");
    read_sets(side_sets, "num_side_ss", "elem_ss", "side_ss");
    read_sets(element_sets, "num_ele_els", "elem_els", nullptr);
    read_node_sets();
  }

  /// The sides that this rank has read, by the rank that has their element.
  Mail<SideOfElement> take_sides() { return std::move(sides_); }

  void add_side(const SideOfElement& member) {
    const Block& block = *std::partition_point(blocks_.begin(), blocks_.end(),
                                               [&](const Block& other) { return other.end <= member.element; });
    const ElementLayout& layout = block.type.layout;
    const int whole_sides = block.type.whole_sides;
    const std::size_t at = member.element - block.first_here;
    const auto nodes = std::span(block.nodes).subspan(at * layout.size(), layout.size());
    const ElementLayout::Mark mark{block.numbers[at], 0, member.label};
    if (member.side < 0 || member.side > whole_sides + layout.sides())
      throw input_error({slice_.file},
                        fmt::format("a side set has side {} of element {}, which has {} sides", member.side,
                                    mark.number, whole_sides + layout.sides()),
                        "Check that the block's element type is the one that the side set was made for.");
    if (member.side <= whole_sides)
      layout.add_element(nodes, mark, slice_);
    else
      layout.add_side(nodes, static_cast<int>(member.side) - whole_sides, mark, slice_);
  }

  /// Collective.
  void check_sizes(const MeshSource& source) {
    std::array<double, 2>& range = sizes_[top_dimension_];
    communicator_.reduce(std::span<double>(range), MPI_MAX);
    const std::string_view size = top_dimension_ == 2 ? "thickness" : "area";
    if (range[1] > 0 && -range[0] < (1 - 1e-6) * range[1])
      cannot_solve(source, {slice_.file},
                   fmt::format("the blocks' attributes give the cells a {} from {} to {}",
                               top_dimension_ == 2 ? size : "cross-section", -range[0], range[1]),
                   unequal_sizes_remedy);
    else if (range[1] > 0 && range[1] != 1)
      log::notice(fmt::format(
          "{0}: only the mesh is read, so the cells' {1} of {2} has no effect: loads and results are per unit {1}",
          slice_.file, size, range[1]));
  }

  MeshSlice take() { return std::move(slice_); }

 private:
  /// A block of which this rank has some elements.
  struct Block {
    ExodusType type;
    std::int64_t first_here = 0, end = 0;
    std::vector<std::int64_t> nodes{}, numbers{};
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

  /// A piece of a decomposed mesh records the size of the whole. The output of a serial run may record that too.
  bool is_piece() const {
    const std::optional<std::int64_t> whole = file_.claimed_dimension("num_elems_global");
    return whole ? *whole != file_.dimension("num_elem") : file_.has("el_blk_cnt_global");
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
  std::pair<std::int64_t, std::string> identity(const SetLists& kind, std::int64_t index) const {
    return {file_.integers(fmt::format("{}_prop1", kind.prefix), {index}, {1}).front(),
            file_.text_row(fmt::format("{}_names", kind.prefix), index)};
  }

  /// A label for a group that may have these dimensions. Blocks and sets have IDs of their own, so where an earlier
  /// group has this one as its tag, it gets a spare tag. A case finds it by its ID all the same.
  int add_group(const SetLists& kind, std::int64_t index, int lowest, int highest) {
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
      slice_.group_origins[{dimension, tag}] = {kind.kind, id};
      slice_.group_names[{dimension, tag}] =
          keeps_id || !name.empty() ? name : fmt::format("{}_{}", word_for(kind.kind), id);
    }
    return label;
  }

  /// An empty set is still entered, so that its ID is not taken to mean a set of another kind.
  void add_empty_set(const SetLists& kind, std::int64_t index) {
    const auto [id, name] = identity(kind, index);
    const std::string label = name.empty() ? fmt::format("{}_{}", word_for(kind.kind), id) : name;
    slice_.unread_groups.push_back(unread_group(label, {kind.kind, id},
                                                {fmt::format("the group {} is empty", in_quotes(label)),
                                                 "Put the faces or nodes in it, and export the mesh again."}));
  }

  /// The first attribute of a shell is its thickness, and that of a beam or truss its area. 0 means that none was
  /// given.
  void read_sizes(std::int64_t index, const Block& block, Share rows) {
    const std::string attributes = fmt::format("attrib{}", index + 1);
    if (!block.type.has_size || !file_.has(attributes)) return;
    std::array<double, 2>& range = sizes_[block.type.layout.dimension()];
    for (const double size : file_.reals(attributes, {rows.first, 0}, {rows.count, 1}))
      if (size > 0) range = {std::max(range[0], -size), std::max(range[1], size)};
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
      Block block{exodus_type(file_.attribute(connect, "elem_type"), width, space_dimension_, {slice_.file})};
      const ElementLayout& layout = block.type.layout;
      const int label = add_group(element_blocks, index, layout.dimension(), layout.dimension());
      top_dimension_ = std::max(top_dimension_, layout.dimension());
      block.first_here = std::max(start, mine.first);
      block.end = std::min(start + count, mine.first + mine.count);
      if (const std::int64_t here = block.end - block.first_here; here > 0) {
        block.nodes = file_.integers(connect, {block.first_here - start, 0}, {here, width});
        block.numbers.resize(here);
        std::iota(block.numbers.begin(), block.numbers.end(), block.first_here + 1);
        if (file_.has("elem_num_map")) block.numbers = file_.integers("elem_num_map", {block.first_here}, {here});
        for (std::int64_t i = 0; i < here; ++i)
          layout.add_element(std::span(block.nodes).subspan(i * width, width), {block.numbers[i], 0, label}, slice_);
        read_sizes(index, block, {block.first_here - start, here});
        blocks_.push_back(std::move(block));
      }
      start += count;
    }
    if (start != elements_)
      throw file_.damaged(fmt::format("the file claims {} elements, but its blocks have {}", elements_, start));
  }

  void read_sets(const SetLists& kind, const char* size, const char* elements, const char* sides) {
    for (std::int64_t index = 0; index < file_.dimension(kind.count); ++index) {
      const std::int64_t count = file_.dimension(fmt::format("{}{}", size, index + 1));
      if (count == 0 && sides != nullptr) add_empty_set(kind, index);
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
      if (count == 0) add_empty_set(node_sets, index);
      if (count == 0) continue;
      const auto [id, name] = identity(node_sets, index);
      const auto tag = static_cast<int>(id > 0 && id <= INT_MAX ? id : 0);
      bool is_taken = false;
      for (int dimension = 0; dimension < top_dimension_; ++dimension)
        is_taken = is_taken || slice_.group_names.contains({dimension, tag});
      slice_.node_sets.push_back({name.empty() ? fmt::format("{}_{}", word_for(node_sets.kind), id) : name,
                                  is_taken ? 0 : tag, share_of_list(fmt::format("node_ns{}", index + 1), count), id});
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
  /// [dimension]: minus the least thickness or area, and the greatest.
  std::vector<std::array<double, 2>> sizes_{4, {-MeshSlice::furthest, 0}};
  Mail<SideOfElement> sides_;
  MeshSlice slice_;
};

}  // namespace

MeshSlice read_exodus(const MeshSource& source, std::string_view bytes, const Communicator& communicator) {
  std::optional<ExodusReader> reader;
  communicator.together([&] { reader.emplace(source.file.string(), bytes, communicator); });
  const std::vector<SideOfElement> sides = deliver(communicator, reader->take_sides());
  communicator.together([&] {
    for (const SideOfElement& side : sides) reader->add_side(side);
  });
  reader->check_sizes(source);
  return reader->take();
}

}  // namespace lobatto::foreign
