#include "operators/stored_data.h"

#include "kernels/loops/vector.h"

namespace lobatto {

template <>
std::shared_ptr<Array<double>> StoredData::get() {
  auto array = doubles_.lock();
  if (!array) doubles_ = array = std::make_shared<Array<double>>(recipe_());
  return array;
}

template <>
std::shared_ptr<Array<float>> StoredData::get() {
  if (auto array = floats_.lock()) return array;
  const auto doubles = get<double>();
  auto array = std::make_shared<Array<float>>(
      numbers_a_cell_ == 0 ? Array<float>(backend_->device(), doubles->size())
                           : point_data_array<float>(*backend_, doubles->size() / numbers_a_cell_, numbers_a_cell_));
  narrow(*doubles, *array);
  floats_ = array;
  return array;
}

void StoredData::narrow(const Array<double>& doubles, Array<float>& floats) const {
  Device& device = backend_->device();
  const int from_lanes = backend_->lanes(Precision::fp64);
  const int to_lanes = backend_->lanes(Precision::fp32);
  if (numbers_a_cell_ == 0 || from_lanes == to_lanes) {
    device.for_each(doubles.size(), kernels::Scale<float, double>{{}, floats.data(), 1, doubles.data()});
  } else {
    device.for_each(doubles.size() / numbers_a_cell_,
                    kernels::NarrowCells{{}, floats.data(), doubles.data(), to_lanes, from_lanes, numbers_a_cell_});
  }
}

void StoredData::refresh() {
  if (const auto doubles = doubles_.lock()) update_ ? update_(*doubles) : doubles->copy_from(recipe_());
  if (const auto floats = floats_.lock()) narrow(*get<double>(), *floats);
}

std::shared_ptr<StoredData> data_from_host(Backend& backend, std::function<std::vector<double>()> recipe) {
  return std::make_shared<StoredData>(
      backend, [&backend, recipe = std::move(recipe)] { return Array<double>(backend.device(), recipe()); });
}

std::vector<Point> stored_points(const Backend& backend, const Rule& rule) {
  if (!rule.tensor) return rule.factor.points;
  std::vector<Point> points(rule.size());
  for (int index = 0; index < rule.size(); ++index)
    for (int d = 0, rest = index; d < rule.dimension; ++d, rest /= rule.factor.size())
      points[index][backend.device().is_host() ? d : rule.dimension - 1 - d] =
          rule.factor.points[rest % rule.factor.size()][0];
  return points;
}

std::shared_ptr<StoredData> point_data_from_host(Backend& backend, int points,
                                                 std::function<std::vector<double>()> recipe) {
  const auto in_lanes = [&backend, points, recipe = std::move(recipe)] {
    const std::vector<double> by_cell = recipe();
    const Index lanes = backend.lanes(Precision::fp64), cells = std::ssize(by_cell) / points;
    std::vector<double> stored((cells + lanes - 1) / lanes * lanes * points);
    for (Index cell = 0; cell < std::ssize(stored) / points; ++cell)
      for (Index point = 0; point < points; ++point)
        stored[(cell / lanes * points + point) * lanes + cell % lanes] =
            by_cell[std::min(cell, cells - 1) * points + point];
    return Array<double>(backend.device(), stored);
  };
  return std::make_shared<StoredData>(backend, in_lanes, points);
}

}  // namespace lobatto
