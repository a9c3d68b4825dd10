#include "model/points/point_forms.h"

#include <algorithm>
#include <utility>

#include "model/points/point_laws.h"

namespace lobatto {

/// The moving points, or the stationary ones, of one role, by block.
struct PointForms::Group {
  struct InBlock {
    std::shared_ptr<PointSet> set;  ///< null if no rank has, or will have, a point in the block
    std::vector<PlacedPoints::Held> places;
    std::vector<Point> numbers;
  };

  void take(const std::vector<PointItem>& items) {
    for (InBlock& block : blocks) block = {block.set, {}, {}};
    for (const PointItem& item : items) {
      blocks[item.place.block].places.push_back(item.place);
      blocks[item.place.block].numbers.push_back(item.numbers);
    }
  }

  PointRole role;
  bool moves;
  std::vector<InBlock> blocks;
  std::vector<std::weak_ptr<StoredData>> data{};
};

PointForms::PointForms(const CasePoints& points, Backend& backend) : points_(&points), backend_(&backend) {
  for (const PointRole role : {PointRole::load, PointRole::ground, PointRole::mass})
    for (const bool moves : {false, true}) {
      if (moves ? points.moving_count(role) == 0 : !points.has(role)) continue;
      const Mesh& mesh = points.mesh();
      Group& group = *groups_.emplace_back(
          std::make_shared<Group>(Group{role, moves, std::vector<Group::InBlock>(mesh.blocks.size())}));
      group.take(points.items(role, moves, time_));
      for (int block = 0; block < std::ssize(mesh.blocks); ++block) {
        Group::InBlock& each = group.blocks[block];
        each.set = moves ? std::make_shared<PointSet>(backend, mesh, block, each.places,
                                                      PointSet::Room{points.moving_count(role)})
                         : make_point_set(backend, mesh, block, each.places);
      }
    }
}

void PointForms::add_to(Form& form, PointRole role, double scale) const {
  const Dofs& dofs = *form.test;
  const int width = role == PointRole::load ? dofs.components() : 1;
  for (const auto& group : groups_)
    for (std::size_t block = 0; block < group->blocks.size() && group->role == role; ++block) {
      const std::shared_ptr<PointSet>& set = group->blocks[block].set;
      if (!set) continue;
      const auto data = data_from_host(*backend_, [group, block, width, scale] {
        std::vector<double> numbers;
        for (const Point& point : group->blocks[block].numbers)
          for (int c = 0; c < width; ++c) numbers.push_back(scale * point[c]);
        return group->blocks[block].set->rows_of(numbers, width);
      });
      group->data.push_back(data);
      form.parts.push_back(
          role == PointRole::load
              ? load_at_points("loads", set, dofs, stored(data))
              : mass_at_points(role == PointRole::mass ? "masses" : "ties to the ground", set, dofs, stored(data)));
    }
}

void PointForms::set_time(double time) {
  if (std::exchange(time_, time) == time) return;
  for (const auto& group : groups_) {
    if (!group->moves && !points_->varies_at_rest(group->role)) continue;
    group->take(points_->items(group->role, group->moves, time));
    for (const Group::InBlock& block : group->blocks)
      if (group->moves) block.set->move_to(block.places);
    std::erase_if(group->data, [](const auto& data) { return data.expired(); });
    for (const auto& data : group->data) data.lock()->refresh();
  }
}

}  // namespace lobatto
