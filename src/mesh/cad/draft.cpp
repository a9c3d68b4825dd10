#include "mesh/cad/draft.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/file_contents.h"
#include "mesh/check/quality.h"
#include "mesh/geometry/vectors.h"
#include "mesh/read/assemble/steps.h"
#include "mesh/read/element_kind.h"
#include "mesh/read/gmsh/reader.h"

namespace lobatto::cad {
namespace {

using NodePlaces = std::map<std::int64_t, Point>;

/// Where the nodes of the elements with these numbers lie if they are moved by `share` of the way to straight ones.
NodePlaces straighter_nodes(const MeshSlice& slice, const std::set<std::int64_t>& numbers, double share) {
  std::unordered_map<std::int64_t, Point> points;
  for (std::size_t node = 0; node < slice.points.size(); ++node) points[slice.node_numbers[node]] = slice.points[node];
  NodePlaces moved;
  for (const MeshSlice::Elements& elements : slice.elements) {
    const gmsh::ElementKind kind = gmsh::element_kind(elements.type).value();
    const GeometryMap straight(kind.shape, 1, kind.nodes);
    std::vector<Point> corners(kind.vertices.size());
    for (std::size_t element = 0; element < elements.numbers.size(); ++element) {
      if (!numbers.contains(elements.numbers[element])) continue;
      const std::int64_t* nodes = &elements.nodes[element * kind.nodes.size()];
      for (std::size_t corner = 0; corner < corners.size(); ++corner)
        corners[node_at(lagrange_element(kind.shape, 1), kind.nodes[corner])] = points.at(nodes[corner]);
      for (int node = static_cast<int>(corners.size()); node < straight.size(); ++node) {
        const Point& curved = points.at(nodes[node]);
        moved[nodes[node]] = plus_scaled(curved, share, difference(straight.position(corners, node), curved));
      }
    }
  }
  return moved;
}

/// The section $Nodes has four counts, and then blocks: three integers, a count, the nodes' numbers, and their points.
void move_nodes_in_file(const std::filesystem::path& file, const NodePlaces& moved) {
  constexpr std::string_view heading = "\n$Nodes\n";
  constexpr std::size_t word = sizeof(std::int64_t);
  std::string bytes = contents_of(file);
  const auto number_at = [&](std::size_t at) {
    std::int64_t number = 0;
    bytes.copy(reinterpret_cast<char*>(&number), word, at);
    return number;
  };
  std::size_t at = bytes.find(heading, bytes.find("$EndEntities")) + heading.size();
  const std::int64_t blocks = number_at(at);
  at += 4 * word;
  for (std::int64_t block = 0; block < blocks; ++block) {
    const auto count = static_cast<std::size_t>(number_at(at + 3 * sizeof(int)));
    const std::size_t numbers = at + 3 * sizeof(int) + word, points = numbers + count * word;
    for (std::size_t node = 0; node < count; ++node)
      if (const auto found = moved.find(number_at(numbers + node * word)); found != moved.end())
        std::memcpy(&bytes.at(points + node * sizeof(Point)), found->second.data(), sizeof(Point));
    at = points + count * sizeof(Point);
  }
  std::ofstream(file, std::ios::binary) << bytes;
}

}  // namespace

Draft::Draft(std::filesystem::path file, std::string geometry)
    : file_(std::move(file)), geometry_(std::move(geometry)) {
  read();
}

void Draft::read() {
  MeshSlice slice = gmsh::read_whole_file(file_, geometry_);
  std::map<int, std::set<int>> entities;
  for (const MeshSlice::Elements& elements : slice.elements)
    entities[dimension_of(gmsh::element_kind(elements.type).value().shape)].insert(elements.labels.begin(),
                                                                                   elements.labels.end());
  const slices::NodeDirectory nodes(slice, Communicator::self());
  slices::Cells cells = make_cells(slice, nodes, 1, Communicator::self());
  cells_ = std::move(cells.mesh);
  dropped_coordinates_ = cells.dropped_coordinates;
  meshed_entities_ = entities[cells_.dimension];
  orient_cells(cells_);
}

double Draft::greatest_turn() const {
  double greatest = 0;
  for (const CellBlock& block : cells_.blocks) {
    if (block.order != 2) continue;
    const Element& element = lagrange_element(block.shape, 2);
    for (int edge = 0; edge < std::ssize(reference_cell(block.shape).entities[1]); ++edge) {
      const std::vector<Point> along = points_in_cell(block.shape, 1, edge, std::array{Point{0}, Point{0.5}, Point{1}});
      const int first = node_at(element, along[0]), middle = node_at(element, along[1]),
                last = node_at(element, along[2]);
      for (int cell = 0; cell < block.count; ++cell) {
        const std::span<const Point> nodes = block.coordinates_of(cell);
        const Point in = difference(nodes[middle], nodes[first]), out = difference(nodes[last], nodes[middle]);
        greatest = std::max(greatest, 2 * std::atan2(length_of(cross(in, out)), dot(in, out)));
      }
    }
  }
  return greatest;
}

std::vector<Draft::Spot> Draft::distorted(double share) const {
  std::vector<Spot> spots;
  for (const InvalidCell& found : distorted_cells(cells_, share)) {
    const CellBlock& block = cells_.blocks[found.cell.block];
    std::vector<Point> corners;  // the other nodes may be far astray
    for (const Point& vertex : reference_cell(block.shape).vertices)
      corners.push_back(
          block.coordinates_of(found.cell.cell)[node_at(lagrange_element(block.shape, block.order), vertex)]);
    const BoundingBox box = bounding_box(corners);
    const Point diagonal = difference(box.upper, box.lower);
    spots.push_back({plus_scaled(plus_scaled(box.lower, 0.5, diagonal), 1, dropped_coordinates_), length_of(diagonal)});
  }
  return spots;
}

void Draft::straighten_invalid_cells() {
  constexpr int partial_rounds = 3, most_rounds = 20;
  for (int round = 0; round < most_rounds; ++round) {
    std::set<std::int64_t> numbers;
    for (const InvalidCell& found : distorted_cells(cells_, 0))
      numbers.insert(cells_.blocks[found.cell.block].source_ids[found.cell.cell]);
    if (numbers.empty()) return;
    const double share = round < partial_rounds ? 0.5 : 1;
    move_nodes_in_file(file_, straighter_nodes(gmsh::read_whole_file(file_, geometry_), numbers, share));
    read();
  }
}

}  // namespace lobatto::cad
