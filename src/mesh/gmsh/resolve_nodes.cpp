#include <fmt/core.h>

#include <algorithm>

#include "mesh/gmsh/contents.h"

namespace lobatto::gmsh {
namespace {

constexpr std::string_view remedy = "Save the mesh again from Gmsh.";

/// Finds nodes by their numbers, which may have gaps of any size and come in any order.
class NodeIndex {
 public:
  explicit NodeIndex(const Contents& contents) {
    entries_.reserve(contents.points.size());
    for (const std::int64_t number : contents.node_numbers) entries_.emplace_back(number, entries_.size());
    if (!std::is_sorted(entries_.begin(), entries_.end())) std::sort(entries_.begin(), entries_.end());
    const auto is_repeat = [&](const Entry& a, const Entry& b) {
      if (a.first == b.first && contents.points[a.second] != contents.points[b.second])
        throw input_error({contents.file}, fmt::format("node {} is given twice, at different places", a.first), remedy);
      return a.first == b.first;
    };
    entries_.erase(std::unique(entries_.begin(), entries_.end(), is_repeat), entries_.end());
  }

  /// -1 if there is no such node.
  std::int64_t find(std::int64_t number) const {
    const auto guess = static_cast<std::uint64_t>(number) - static_cast<std::uint64_t>(entries_[0].first);
    if (guess < entries_.size() && entries_[guess].first == number) return entries_[guess].second;
    const auto found = std::lower_bound(entries_.begin(), entries_.end(), Entry{number, 0});
    return found != entries_.end() && found->first == number ? found->second : -1;
  }

 private:
  using Entry = std::pair<std::int64_t, std::int64_t>;  // number and index

  std::vector<Entry> entries_;
};

}  // namespace

void resolve_nodes(Contents& contents) {
  const NodeIndex index(contents);
  for (Elements& elements : contents.elements) {
    for (std::size_t entry = 0; entry < elements.nodes.size(); ++entry) {
      const std::int64_t number = std::exchange(elements.nodes[entry], index.find(elements.nodes[entry]));
      if (elements.nodes[entry] >= 0) continue;
      const std::size_t element = entry / elements.kind.nodes.size();
      throw input_error({contents.file, elements.lines[element]},
                        fmt::format("element {} has node {}, which $Nodes lacks", elements.numbers[element], number),
                        remedy);
    }
  }
  for (Link& link : contents.links)
    for (auto& pair : link.nodes) pair = {index.find(pair[0]), index.find(pair[1])};
}

}  // namespace lobatto::gmsh
