#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>

#include "mesh/gmsh/contents.h"
#include "mesh/gmsh/scanner.h"

namespace lobatto::gmsh {
namespace {

constexpr std::string_view save_again = "Save the mesh from Gmsh as version 4.1 or 2.2 (gmsh -format msh41).";

/// Text that is not UTF-8 is taken as Latin-1, which older Windows programs write.
std::string as_utf8(std::string_view text) {
  int owed = 0;  // continuation bytes
  bool valid = true;
  std::string converted;
  for (const unsigned char byte : text) {
    const int ones = std::countl_one(byte);
    valid = valid && (ones == 1) == (owed > 0) && ones <= 4;
    owed = ones == 1 ? owed - 1 : std::max(ones - 1, 0);
    if (ones > 0) converted += static_cast<char>(0xC0 | byte >> 6);
    converted += static_cast<char>(ones > 0 ? 0x80 | (byte & 0x3F) : byte);
  }
  return valid && owed == 0 ? std::string(text) : converted;
}

Error not_gmsh(const std::string& file, std::string_view text) {
  if (text.empty()) return input_error({file, 1}, "the mesh file is empty", save_again);
  if (text.size() <= 12 && std::string_view("$MeshFormat\r").starts_with(text))
    return input_error({file, 1}, "the file is cut off", save_again);
  if (text.starts_with("$NOD")) return input_error({file, 1}, "this is version 1 of Gmsh's format", save_again);
  if (file.ends_with(".geo"))
    return input_error({file, 1}, "this is a Gmsh geometry, not a mesh",
                       "Mesh it first (gmsh -3 FILE.geo), and name the .msh file that this writes.");
  return input_error({file, 1}, "this is not a Gmsh mesh: it has no $MeshFormat section", save_again);
}

class Parser {
 public:
  Parser(std::string file, std::string_view text, bool with_links) : in_(file, text) {
    contents_.file = std::move(file);
    const std::size_t format = text.find("$MeshFormat");
    if (format == std::string_view::npos) throw not_gmsh(contents_.file, text);
    in_.seek(format);
    read_format();
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    in_.seek(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    for (std::string_view name = in_.open_section(); !name.empty(); name = in_.open_section()) {
      read_section(name, with_links);
      in_.close_section();
    }
    if (contents_.points.empty() || contents_.elements.empty())
      throw input_error(in_.place(), fmt::format("the file has no {}", contents_.points.empty() ? "nodes" : "elements"),
                        "If it is cut off, copy it again. If not, mesh the geometry (gmsh -3) before saving it.");
  }

  Contents take() { return std::move(contents_); }

 private:
  void read_format() {
    in_.open_section();
    const double version = in_.real();
    is_version_4_ = version == 4.1;
    if (!is_version_4_ && !(version >= 2 && version <= 2.2))
      throw input_error(in_.place(), fmt::format("version {} of Gmsh's format is not supported", version), save_again);
    const bool binary = in_.integer() != 0;
    const int bytes = in_.integer();
    if (!binary) return;
    in_.rest_of_line();
    size_bytes_ = is_version_4_ ? bytes : 4;
    in_.set_size_bytes(4);
    if (in_.integer() != 1 || !(bytes == 8 || (bytes == 4 && is_version_4_)))
      throw input_error(in_.place(), "this binary file has a byte order or word size that is not this machine's",
                        "Save the mesh as text, or convert it here (gmsh FILE -save -o NEW.msh).");
  }

  void read_section(std::string_view name, bool with_links) {
    in_.set_size_bytes(is_version_4_ && name != "PhysicalNames" ? size_bytes_ : 0);
    contents_.has_periodic_section |= name == "Periodic";
    if (name == "PhysicalNames") return read_names();
    if (name == "Entities" && is_version_4_) return read_entities(false);
    if (name == "PartitionedEntities" && is_version_4_) return read_entities(true);
    if (name == "Nodes") return is_version_4_ ? read_nodes_4() : read_nodes_2(false);
    if (name == "ParametricNodes" && !is_version_4_) return read_nodes_2(true);
    if (name == "Elements") return is_version_4_ ? read_elements_4() : read_elements_2();
    if (name == "Periodic" && with_links) return read_links();
    in_.skip_section();
  }

  std::int64_t count(std::string_view records) { return in_.checked_count(in_.size(), records); }

  int dimension() {
    const int value = in_.integer();
    if (value < 0 || value > 3) throw in_.damaged(fmt::format("expected a dimension, 0 to 3, but found {}", value));
    return value;
  }

  /// A negative tag only reverses its entity.
  int unsigned_tag() { return std::abs(std::max(in_.integer(), -std::numeric_limits<int>::max())); }

  void skip_integers(std::int64_t number) {
    while (number-- > 0) in_.integer();
  }
  void skip_reals(std::int64_t number) {
    while (number-- > 0) in_.real();
  }

  void read_names() {
    for (std::int64_t left = count("names"); left > 0; --left) {
      const Label label{dimension(), unsigned_tag()};
      const Place place = in_.place();
      const std::string_view line = in_.rest_of_line();
      const std::size_t first = line.find('"'), last = line.rfind('"');
      if (first == last) throw input_error(place, "a group's name is not in quotes", R"(Write it as: 2 1 "inlet".)");
      contents_.names[label] = as_utf8(line.substr(first + 1, last - first - 1));
    }
  }

  void read_entities(bool partitioned) {
    const Place place = in_.place();
    const std::int64_t partitions = partitioned ? in_.size() : 1;
    if (partitioned) skip_integers(2 * count("ghost entities"));
    std::array<std::int64_t, 4> counts{};
    for (std::int64_t& number : counts) number = count("entities");
    for (int d = 0; d < 4; ++d) {
      if (counts[d] > 0) contents_.model_dimension = std::max(contents_.model_dimension, d);
      for (std::int64_t left = counts[d]; left > 0; --left) read_entity(d, partitioned);
    }
    if (partitions > 1 && partitions_seen_.size() == 1)
      throw input_error(place, fmt::format("this file holds only one of the mesh's {} partitions", partitions),
                        "Save the mesh as one file (Mesh.PartitionSplitMeshFiles = 0); lobatto partitions it itself.");
  }

  void read_entity(int d, bool partitioned) {
    const Label label{d, in_.integer()};
    std::vector<int>& tags = contents_.physical_tags[label];
    // An interface between partitions carries the groups of the entity that it cuts, which are not its own.
    const bool is_interface = partitioned && in_.integer() != d;
    if (partitioned) {
      in_.integer();
      const std::int64_t partitions = count("partitions");
      if (partitions == 1)
        partitions_seen_.insert(in_.integer());
      else
        skip_integers(partitions);
    }
    skip_reals(d == 0 ? 3 : 6);
    for (std::int64_t left = count("groups"); left > 0; --left) tags.push_back(unsigned_tag());
    if (is_interface) tags.clear();
    for (std::int64_t left = d > 0 ? count("bounding entities") : 0; left > 0; --left)
      contents_.model[label].bounds.push_back(unsigned_tag());
  }

  void read_point() {
    const Point point{in_.real(), in_.real(), in_.real()};
    if (!std::all_of(point.begin(), point.end(), [](double x) { return std::abs(x) < 1e60; }))
      throw in_.damaged(fmt::format("a node lies at ({}, {}, {})", point[0], point[1], point[2]));
    contents_.points.push_back(point);
  }

  /// In version 2 a section's count is text, even where binary data follow.
  std::int64_t count_2(std::string_view records) {
    const std::int64_t number = count(records);
    if (size_bytes_ != 0) in_.rest_of_line();
    in_.set_size_bytes(size_bytes_);
    return number;
  }

  void read_nodes_2(bool parametric) {
    for (std::int64_t left = count_2("nodes"); left > 0; --left) {
      contents_.node_numbers.push_back(in_.size());
      read_point();
      if (parametric) {
        const int d = dimension();
        in_.integer();
        skip_reals(d % 3);
      }
      in_.end_record();
    }
  }

  /// Calls `read_block`, which returns how many records it read, for each block of a section of version 4.
  template <class ReadBlock>
  void read_blocks(std::string_view records, const ReadBlock& read_block) {
    const std::int64_t blocks = count("blocks");
    const std::int64_t claimed = count(records);
    in_.size();
    in_.size();
    std::int64_t found = 0;
    for (std::int64_t block = 0; block < blocks; ++block) found += read_block();
    if (found != claimed) throw in_.damaged(fmt::format("{} {} are claimed, but {} follow", claimed, records, found));
  }

  void read_nodes_4() {
    read_blocks("nodes", [&] {
      const int d = dimension();
      ModelEntity& entity = contents_.model[{d, in_.integer()}];
      const int parameters = in_.integer() != 0 ? d : 0;
      const std::int64_t number = count("nodes");
      entity.node_runs.push_back({contents_.points.size(), contents_.points.size() + number});
      for (std::int64_t node = 0; node < number; ++node) contents_.node_numbers.push_back(in_.size());
      for (std::int64_t node = 0; node < number; ++node) {
        read_point();
        skip_reals(parameters);
        in_.end_record();
      }
      return number;
    });
  }

  Elements& elements_of(int type) {
    for (Elements& elements : contents_.elements)
      if (elements.kind.type == type) return elements;
    std::optional<ElementKind> kind = element_kind(type);
    if (!kind)
      throw input_error(in_.place(), fmt::format("Gmsh's element type {} is not supported", type),
                        "Use an order of 8 or less, and above order 2 set Mesh.SecondOrderIncomplete = 0.");
    contents_.elements.emplace_back().kind = std::move(*kind);
    return contents_.elements.back();
  }

  void read_element_nodes(Elements& elements, std::int64_t number, int line, int label) {
    elements.numbers.push_back(number);
    elements.lines.push_back(line);
    elements.labels.push_back(label);
    for (std::size_t node = 0; node < elements.kind.nodes.size(); ++node) elements.nodes.push_back(in_.size());
    if (line != 0 && in_.line() != line)
      throw input_error({contents_.file, line},
                        fmt::format("element {} has fewer than its {} nodes", number, elements.kind.nodes.size()),
                        save_again);
    in_.end_record();
  }

  void read_elements_2() {
    int type = 0, tags = 0;
    std::int64_t run = 0;  // binary elements come in runs that share a header
    for (std::int64_t left = count_2("elements"); left > 0; --left, --run) {
      while (in_.is_binary() && run == 0) {
        type = in_.integer();
        run = count("elements");
        tags = in_.integer();
      }
      const int line = in_.next_line();
      const std::int64_t number = in_.size();
      if (!in_.is_binary()) {
        type = in_.integer();
        tags = in_.integer();
      }
      Elements& elements = elements_of(type);
      const int physical = in_.checked_count(tags, "tags") > 0 ? unsigned_tag() : 0;
      skip_integers(tags - 1);
      if (physical != 0 && (elements.labels.empty() || elements.labels.back() != physical))
        contents_.physical_tags[{elements.dimension(), physical}] = {physical};
      read_element_nodes(elements, number, line, physical);
    }
  }

  void read_elements_4() {
    read_blocks("elements", [&] {
      dimension();
      const int entity = in_.integer();
      Elements& elements = elements_of(in_.integer());
      const std::int64_t number = count("elements");
      for (std::int64_t element = 0; element < number; ++element) {
        const int line = in_.next_line();
        read_element_nodes(elements, in_.size(), line, entity);
      }
      return number;
    });
  }

  void read_links() {
    for (std::int64_t left = count("links"); left > 0; --left) {
      Link& link = contents_.links.emplace_back();
      link.line = in_.next_line();
      link.dimension = dimension();
      link.entity = unsigned_tag();
      link.original = unsigned_tag();
      const std::int64_t entries = is_version_4_ ? count("matrix entries") : in_.accept("Affine") ? 16 : 0;
      for (std::int64_t entry = 0; entry < entries; ++entry) link.transform.push_back(in_.real());
      for (std::int64_t pairs = count("nodes"); pairs > 0; --pairs) link.nodes.push_back({in_.size(), in_.size()});
    }
  }

  Scanner in_;
  Contents contents_;
  std::set<int> partitions_seen_;
  bool is_version_4_ = false;
  int size_bytes_ = 0;
};

}  // namespace

Contents parse(std::string file, std::string_view text, bool with_links) {
  Contents contents = Parser(std::move(file), text, with_links).take();
  resolve_nodes(contents);
  return contents;
}

}  // namespace lobatto::gmsh
