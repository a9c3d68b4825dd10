#include "physics/solid/plastic/point_array.h"

#include <numeric>

#include "kernels/loops/cell_data.h"

namespace lobatto {

PointArray::PointArray(Backend& backend, int members, const Rule& rule, int width)
    : backend_(&backend),
      members_(members),
      rule_(rule),
      width_(width),
      values_(std::make_shared<Array<double>>(point_data_array<double>(backend, members, numbers_a_cell()))),
      data_(std::make_shared<StoredData>(backend, values_)) {
  const auto copied = [values = values_] {
    Array<double> copy(values->device(), values->size());
    copy.copy_from(*values);
    return copy;
  };
  snapshot_ = std::make_shared<StoredData>(backend, copied, numbers_a_cell());
}

kernels::PointLayout PointArray::layout() const {
  return {values_->data(), rule_.size(), width_, backend_->device().is_host() ? backend_->lanes(Precision::fp64) : 0};
}

std::vector<int> PointArray::all_members() const {
  std::vector<int> members(members_);
  std::iota(members.begin(), members.end(), 0);
  return members;
}

std::vector<int> PointArray::members_with_positive(int number) const {
  Array<double> on_device(backend_->device(), members_);
  backend_->device().for_each(members_, kernels::LargestInCells{on_device.data(), layout(), number});
  const std::vector<double> largest = on_device.download();
  return indices_where(members_, [&](int member) { return largest[member] > 0; });
}

void PointArray::copy(std::span<const int> members, Array<double>& listed, bool reads_list) const {
  Device& device = backend_->device();
  std::vector<int> order(rule_.size());
  std::iota(order.begin(), order.end(), 0);
  if (rule_.tensor && !device.is_host())  // a GPU has z fastest
    for (int& place : order) {
      int rest = std::exchange(place, 0);
      for (int d = 0; d < rule_.dimension; ++d, rest /= rule_.factor.size())
        place = place * rule_.factor.size() + rest % rule_.factor.size();
    }
  const Array<int> cells(device, members), points(device, order);
  device.for_each(cells.size() * points.size(),
                  kernels::CopyPointData{layout(), listed.data(), cells.data(), points.data(), reads_list});
}

std::vector<double> PointArray::download(std::span<const int> members) const {
  Array<double> listed(backend_->device(), std::ssize(members) * numbers_a_cell());
  copy(members, listed, /*reads_list=*/false);
  return listed.download();
}

void PointArray::upload(std::span<const double> all) {
  Array<double> listed(backend_->device(), all);
  copy(all_members(), listed, /*reads_list=*/true);
}

}  // namespace lobatto
