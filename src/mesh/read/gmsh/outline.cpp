#include "mesh/read/gmsh/outline.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "mesh/read/gmsh/other_formats.h"
#include "mesh/read/gmsh/pieces.h"

namespace lobatto::gmsh {
namespace {

class Skimmer {
 public:
  Skimmer(const std::string& name, const MappedFile& file, int ranks, Outline& outline)
      : name_(name),
        text_(file.text()),
        in_(name, file),
        outline_(&outline),
        run_length_(std::max<std::int64_t>(std::ssize(text_) / 4096 / ranks, 1)) {}

  void skim(bool with_links) {
    const std::size_t format = text_.find("$MeshFormat");
    if (format == std::string_view::npos) throw not_gmsh(name_, text_);
    in_.seek(format);
    read_format();
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    in_.seek(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    for (std::string_view name = in_.open_section(); !name.empty(); name = in_.open_section()) {
      read_section(name, with_links);
      in_.close_section();
    }
    const bool has_nodes = outline_->total(Run::nodes) > 0;
    if (!has_nodes || outline_->total(Run::elements) == 0)
      throw input_error(in_.place(), fmt::format("the file has no {}", has_nodes ? "elements" : "nodes"),
                        "If it is cut off, copy it again. If not, mesh the geometry (gmsh -3) before saving it.");
    is_version_4_ ? require_all_partitions(partitioned_, *outline_) : require_all_partitions(in_, name_, *outline_);
    for (std::size_t link = 0; link < outline_->periods.size(); ++link) {
      const MeshSlice::Period& period = outline_->periods[link];
      if (!lists_pairs_[link])
        outline_->side_nodes[link] = {nodes_on({period.dimension, period.side}),
                                      nodes_on({period.dimension, period.original_side})};
    }
  }

 private:
  using Label = MeshSlice::Label;

  /// A point, curve, surface or volume of the geometry. Only version 4 describes them.
  struct ModelEntity {
    std::vector<int> bounds;  ///< tags of the next lower dimension
    NodeRanges nodes;         ///< not those of its bounds
  };

  void read_format() {
    in_.open_section();
    const double version = in_.real();
    is_version_4_ = version == 4.1;
    if (!is_version_4_ && !(version >= 2 && version <= 2.2))
      throw input_error(in_.place(), fmt::format("version {} of Gmsh's format is not supported", version), save_again);
    outline_->is_version_2 = !is_version_4_;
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
    outline_->has_periodic_section |= name == "Periodic";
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

  int dimension() { return read_dimension(in_); }
  int unsigned_tag() { return read_unsigned_tag(in_); }

  /// Outside the records, even the numbers that we do not use are checked.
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
      outline_->group_names[label] = as_utf8(line.substr(first + 1, last - first - 1));
    }
  }

  void read_entities(bool partitioned) {
    if (partitioned) {
      partitioned_.place = in_.place();
      partitioned_.partitions = in_.size();
      skip_integers(2 * count("ghost entities"));
    }
    std::array<std::int64_t, 4> counts{};
    for (std::int64_t& number : counts) number = count("entities");
    for (int d = 0; d < 4; ++d) {
      if (counts[d] > 0) outline_->model_dimension = std::max(outline_->model_dimension, d);
      for (std::int64_t left = counts[d]; left > 0; --left) read_entity(d, partitioned);
    }
  }

  void read_entity(int d, bool partitioned) {
    const Label label{d, in_.integer()};
    std::vector<int>& tags = outline_->group_tags[label];
    // An interface between partitions carries the groups of the entity that it cuts, which are not its own.
    const bool is_interface = partitioned && in_.integer() != d;
    if (partitioned) {
      in_.integer();
      const std::int64_t partitions = count("partitions");
      if (partitions == 1)
        partitioned_.owners[label] = in_.integer();
      else
        skip_integers(partitions);
    }
    skip_reals(d == 0 ? 3 : 6);
    for (std::int64_t left = count("groups"); left > 0; --left) tags.push_back(unsigned_tag());
    if (is_interface) tags.clear();
    for (std::int64_t left = d > 0 ? count("bounding entities") : 0; left > 0; --left)
      model_[label].bounds.push_back(unsigned_tag());
  }

  /// Splits the records into runs, and moves past them. Each run is listed before it is skipped, so that if skipping
  /// fails, the rank that reads the run can report the exact fault.
  void add_runs(Run run, std::int64_t records) {
    std::int64_t& total = outline_->totals[run.series()];
    for (std::int64_t done = 0; done < records; done += run.count) {
      run.start = in_.bookmark();
      run.first = total;
      run.count = std::min(records - done, run_length_);
      total += run.count;
      outline_->runs.push_back(run);
      skip_run(in_, run, kinds_);
    }
  }

  /// In version 2 a section's count is text, even where binary data follow.
  std::int64_t count_2(std::string_view records) {
    const std::int64_t number = count(records);
    if (size_bytes_ != 0) in_.rest_of_line();
    in_.set_size_bytes(size_bytes_);
    return number;
  }

  void read_nodes_2(bool parametric) {
    add_runs({.kind = parametric ? Run::parametric_nodes_2 : Run::nodes_2}, count_2("nodes"));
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
      ModelEntity& entity = model_[{d, in_.integer()}];
      const int parameters = in_.integer() != 0 ? d : 0;
      const std::int64_t number = count("nodes");
      entity.nodes.push_back({outline_->total(Run::nodes), outline_->total(Run::nodes) + number});
      add_runs({.kind = Run::node_numbers_4}, number);
      add_runs({.kind = Run::points_4, .extras = parameters}, number);
      return number;
    });
  }

  void read_elements_2() { add_runs({.kind = Run::elements_2}, count_2("elements")); }

  void read_elements_4() {
    read_blocks("elements", [&] {
      dimension();
      const int entity = in_.integer();
      const int type = kinds_.of(in_.integer(), in_).type;
      const std::int64_t number = count("elements");
      add_runs({.kind = Run::elements_4, .type = type, .label = entity}, number);
      return number;
    });
  }

  void read_links() {
    for (std::int64_t left = count("links"); left > 0; --left) {
      const int link = static_cast<int>(outline_->periods.size());
      MeshSlice::Period& period = outline_->periods.emplace_back();
      outline_->side_nodes.emplace_back();
      period.line = in_.next_line();
      period.dimension = dimension();
      period.side = unsigned_tag();
      period.original_side = unsigned_tag();
      const std::int64_t entries = is_version_4_ ? count("matrix entries") : in_.accept("Affine") ? 16 : 0;
      for (std::int64_t entry = 0; entry < entries; ++entry) period.transform.push_back(in_.real());
      const std::int64_t pairs = count("nodes");
      lists_pairs_.push_back(pairs > 0);
      add_runs({.kind = Run::node_pairs, .label = link}, pairs);
    }
  }

  void add_closure(const Label& label, std::set<Label>& closure) const {
    const auto entity = model_.find(label);
    if (entity == model_.end() || !closure.insert(label).second) return;
    for (const int tag : entity->second.bounds) add_closure({label.first - 1, tag}, closure);
  }

  /// The entity's nodes, with those on its boundary.
  NodeRanges nodes_on(const Label& label) const {
    std::set<Label> closure;
    add_closure(label, closure);
    NodeRanges ranges;
    for (const Label& part : closure)
      ranges.insert(ranges.end(), model_.at(part).nodes.begin(), model_.at(part).nodes.end());
    return ranges;
  }

  std::string name_;
  std::string_view text_;
  Scanner in_;
  Outline* outline_;
  std::int64_t run_length_;  ///< gives each rank some tens of runs
  ElementKinds kinds_;
  std::map<Label, ModelEntity> model_;
  std::vector<bool> lists_pairs_;  ///< [link]
  PartitionedEntities partitioned_;
  bool is_version_4_ = false;
  int size_bytes_ = 0;
};

}  // namespace

void skim(const std::string& name, const MappedFile& file, bool with_links, int ranks, Outline& outline) {
  Skimmer(name, file, ranks, outline).skim(with_links);
}

}  // namespace lobatto::gmsh
