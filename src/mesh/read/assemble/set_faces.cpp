// A linear face may have all its vertices in a node set by accident. The vertices of two opposite sides of a thin body
// are also those of the faces between them, and the vertices of two sides that meet are also those of a triangle in the
// corner of a third side. Such a face meets the intended ones only at creases.
#include <algorithm>
#include <cmath>

#include "mesh/geometry/vectors.h"
#include "mesh/read/assemble/set_in_cells.h"

namespace lobatto::slices {
namespace {

/// Faces meet at a crease if their normals differ by more than about 53 degrees.
bool meet_smoothly(const Point& normal, const Point& other) { return dot(normal, other) > 0.6; }

Point centre_of(std::span<const Point> points) {
  Point sum{};
  for (const Point& point : points) sum = plus_scaled(sum, 1 / static_cast<double>(points.size()), point);
  return sum;
}

/// On a surface in space, it lies in the cell's plane.
Point outward_normal(const Mesh& mesh, const Entity& face) {
  const std::vector<Point> points = entity_coordinates(mesh, mesh.dimension - 1, face);
  const Point outward = difference(centre_of(points), centre_of(mesh.blocks[face.block].coordinates_of(face.cell)));
  const std::vector<int>& corners = sub_entity(mesh, mesh.dimension - 1, face).vertices;
  const auto towards = [&](std::size_t corner) {
    return difference(entity_coordinates(mesh, 0, {face.block, face.cell, corners[corner]}).front(), points.front());
  };
  const Point first = towards(1);
  const Point normal = cross(mesh.dimension == 3 ? towards(2) : cross(first, outward), first);
  return plus_scaled({}, std::copysign(1 / length_of(normal), dot(normal, outward)), normal);
}

class FaceSifter {
 public:
  FaceSifter(const Mesh& mesh, std::span<const CellInSet> cells, const std::vector<Entity>& faces)
      : mesh_(mesh), cells_(cells) {
    faces_.reserve(faces.size());
    for (const Entity& face : faces) faces_.push_back({face, outward_normal(mesh, face)});
    find_creases();
    if (mesh.communicator.any(
            std::any_of(faces_.begin(), faces_.end(), [](const Face& face) { return !face.is_intended; })))
      while (consult_neighbours()) continue;
  }

  FacesOfSet result() const {
    FacesOfSet result;
    for (auto face = faces_.begin(); face != faces_.end(); ++face) {
      if (is_corner_triangle(*face)) continue;
      result.faces.push_back(face->entity);
      result.is_ambiguous =
          result.is_ambiguous || (!face->is_intended && cell_is_whole(face->entity)) || starts_bridge(face);
    }
    result.is_ambiguous = mesh_.communicator.any(result.is_ambiguous);
    return result;
  }

 private:
  struct Face {
    Entity entity;
    Point normal{};
    bool is_intended = false;  ///< it has a node away from any crease, or smoothly continues a face that has
    bool has_crease = false;
    int neighbours = 0, intended_neighbours = 0;
  };

  /// A face at one of its vertices or edges. meet() fills in what the other faces there are like.
  struct Meeting {
    GlobalName name;
    Point normal;
    std::size_t face = 0;
    bool is_intended = false;
    bool is_crease = false, goes_on = false;
    int neighbours = 0, intended_neighbours = 0;
  };

  const EntitySlots& slots_of(const Entity& face) const { return EntitySlots::of(mesh_.blocks[face.block].shape); }
  EntityBits closure_of(const Entity& face) const { return slots_of(face).closure(mesh_.dimension - 1, face.index); }

  void add_meetings(std::size_t number, int dimension, std::vector<Meeting>& meetings) const {
    const Face& face = faces_[number];
    const EntitySlots& slots = slots_of(face.entity);
    for (int index = 0; index < slots.count(dimension); ++index)
      if ((closure_of(face.entity) & slots.bit(dimension, index)) != 0)
        meetings.push_back({sorted_name(global_corners(mesh_, dimension, {face.entity.block, face.entity.cell, index})),
                            face.normal, number, face.is_intended});
  }

  std::vector<Meeting> meet(const std::vector<Meeting>& meetings) const {
    return meet_by_name(mesh_.communicator, meetings, [](std::span<Meeting* const> there) {
      for (Meeting* one : there) {
        for (const Meeting* other : there) {
          if (other == one) continue;
          const bool is_smooth = meet_smoothly(one->normal, other->normal);
          one->is_crease = one->is_crease || !is_smooth;
          one->goes_on = one->goes_on || (is_smooth && other->is_intended);
          ++one->neighbours;
          one->intended_neighbours += other->is_intended ? 1 : 0;
        }
      }
    });
  }

  /// A quadratic face is always intended, since the set has its mid-side nodes too.
  void find_creases() {
    std::vector<Meeting> meetings;
    for (std::size_t face = 0; face < faces_.size(); ++face) add_meetings(face, 0, meetings);
    for (const Meeting& meeting : meet(meetings)) {
      Face& face = faces_[meeting.face];
      face.is_intended = face.is_intended || !meeting.is_crease || cell_of(face.entity).is_quadratic;
      face.has_crease = face.has_crease || meeting.is_crease;
    }
  }

  /// Marks the faces that smoothly continue intended ones. Returns whether any rank marked a new one.
  bool consult_neighbours() {
    std::vector<Meeting> meetings;
    for (std::size_t face = 0; face < faces_.size(); ++face) {
      faces_[face].neighbours = faces_[face].intended_neighbours = 0;
      if (faces_[face].has_crease) add_meetings(face, mesh_.dimension - 2, meetings);
    }
    bool has_found = false;
    for (const Meeting& meeting : meet(meetings)) {
      Face& face = faces_[meeting.face];
      has_found = has_found || (meeting.goes_on && !face.is_intended);
      face.is_intended = face.is_intended || meeting.goes_on;
      face.neighbours += meeting.neighbours;
      face.intended_neighbours += meeting.intended_neighbours;
    }
    return mesh_.communicator.any(has_found);
  }

  bool is_corner_triangle(const Face& face) const {
    return !face.is_intended && face.neighbours == 2 && face.intended_neighbours == 2 &&
           sub_entity(mesh_, mesh_.dimension - 1, face.entity).shape == Shape::triangle;
  }

  const CellInSet& cell_of(const Entity& face) const { return cells_[index_among(cells_, face)]; }
  bool cell_is_whole(const Entity& face) const {
    return (cell_of(face).whole & slots_of(face).all_of(mesh_.dimension)) != 0;
  }

  /// Whether the face's cell has two opposite faces in the set, and a third between them, at whatever angle.
  bool starts_bridge(std::vector<Face>::const_iterator first) const {
    const auto end = std::find_if(first, faces_.end(), [&](const Face& other) {
      return other.entity.block != first->entity.block || other.entity.cell != first->entity.cell;
    });
    if (end - first < 3 || cell_of(first->entity).is_quadratic) return false;
    for (auto one = first; one != end; ++one)
      for (auto other = first; other != one; ++other)
        if ((closure_of(one->entity) & closure_of(other->entity)) == 0) return true;
    return false;
  }

  const Mesh& mesh_;
  std::span<const CellInSet> cells_;
  std::vector<Face> faces_;
};

}  // namespace

FacesOfSet sift_faces(const Mesh& mesh, std::span<const CellInSet> cells, const std::vector<Entity>& faces) {
  return mesh.dimension == 1 ? FacesOfSet{faces} : FaceSifter(mesh, cells, faces).result();
}

}  // namespace lobatto::slices
